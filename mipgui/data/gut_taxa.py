"""Common genera of the human gut, which lend their names to simulated ASVs."""

from mipgui.data.lineage import Lineage

_GENERA = {
    "Bacteroidota Bacteroidia Bacteroidales": {
        "Bacteroidaceae": "Bacteroides",
        "Prevotellaceae": "Prevotella Paraprevotella",
        "Rikenellaceae": "Alistipes",
        "Tannerellaceae": "Parabacteroides",
        "Marinifilaceae": "Odoribacter Butyricimonas",
    },
    "Firmicutes Clostridia Lachnospirales": {
        "Lachnospiraceae": "Blautia Roseburia Coprococcus Dorea Anaerostipes Lachnospira Agathobacter "
        "Fusicatenibacter Lachnoclostridium",
    },
    "Firmicutes Clostridia Oscillospirales": {
        "Ruminococcaceae": "Faecalibacterium Ruminococcus Subdoligranulum",
        "Oscillospiraceae": "Oscillibacter Flavonifractor",
        "Butyricicoccaceae": "Butyricicoccus",
    },
    "Firmicutes Bacilli Lactobacillales": {
        "Streptococcaceae": "Streptococcus",
        "Lactobacillaceae": "Lactobacillus",
        "Enterococcaceae": "Enterococcus",
    },
    "Firmicutes Bacilli Erysipelotrichales": {"Erysipelotrichaceae": "Holdemanella Turicibacter"},
    "Firmicutes Negativicutes Veillonellales": {"Veillonellaceae": "Veillonella Dialister"},
    "Actinobacteriota Actinobacteria Bifidobacteriales": {"Bifidobacteriaceae": "Bifidobacterium"},
    "Actinobacteriota Coriobacteriia Coriobacteriales": {
        "Coriobacteriaceae": "Collinsella",
        "Eggerthellaceae": "Eggerthella",
    },
    "Proteobacteria Gammaproteobacteria Enterobacterales": {"Enterobacteriaceae": "Escherichia Klebsiella"},
    "Proteobacteria Gammaproteobacteria Burkholderiales": {"Sutterellaceae": "Sutterella Parasutterella"},
    "Desulfobacterota Desulfovibrionia Desulfovibrionales": {"Desulfovibrionaceae": "Bilophila"},
    "Fusobacteriota Fusobacteriia Fusobacteriales": {"Fusobacteriaceae": "Fusobacterium"},
    "Verrucomicrobiota Verrucomicrobiae Verrucomicrobiales": {"Akkermansiaceae": "Akkermansia"},
}

GUT_GENERA = tuple(
    Lineage(("Bacteria", *order.split(), family, genus, ""))
    for order, families in _GENERA.items()
    for family, genera in families.items()
    for genus in genera.split()
)
DOMINANT_FAMILIES = ("Bacteroidaceae", "Lachnospiraceae", "Ruminococcaceae")
