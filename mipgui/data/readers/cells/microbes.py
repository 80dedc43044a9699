"""How far a bare name, with no lineage or id to vouch for it, reads as a microbe's."""

import re
from enum import IntEnum, auto

from mipgui.data.readers.cells import words

# Genera are Latin nouns, and the ranks above them Latin plurals.
_LATIN = re.compile(r"(?<![a-z])[A-Z]?[a-z]+(?:[aei]|[aeiuy]s|um|[eo]r|[aeioy]x|[ae]ns|[eo]n)(?![a-z])")
# The English of the clinic ends in the same ways.
_ENGLISH = re.compile(
    r"(?:itis|osis|a?emia|[nsm]uria|algia|pnoea|rrho?ea|esia|plasia|[^s]oma|[st]ion|[aio][lnrstd]e|[nt]ce|ure|ine"
    r"|[^t]er|gen|ies)$"
)
_LONGEST_ACRONYM = 5
_SHARED = re.compile(r"(?:[chnst]|[^e]r)ia$")
_CODE = re.compile(r"\d|[a-z][A-Z]+$")
_STRAIN = re.compile(r"(?:UCG|CAG|UBA|GCA|DTU|GGB)[ ._-]?\d|\d[._-]\d|[A-Za-z]\d{3}|[A-Z]\d*-[A-Z]*\d\d")
_INFORMAL = re.compile(
    r"candidat|chloroplast|mitochondri|metagenome|incertae|sedis|symbiont|archaeon|(?:^|[ _.])(?:spp?|genus"
    r"|lineage|clade|organism|uncultured|unclassified|bacterium)(?:$|[ _.])|subgroup.\d|marine.+group",
    re.IGNORECASE,
)
# Common ones that `words.is_taxon` does not know by their endings.
_FAMILIAR = frozenset(
    """abiotrophia acetatifactor adlercreutzia akkermansia anaerotruncus atopobium bilophila
    blautia bosea burkholderia capnocytophaga chloroflexi cupriavidus dorea enterocloster
    escherichia finegoldia flavonifractor gemmiger hafnia holdemania lautropia leptotrichia
    leuconostoc massilia neisseria nostoc pantoea phocaeicola proteus ralstonia romboutsia
    roseburia rothia scardovia serratia slackia sneathia streptophyta subdoligranulum thermi
    tm7 yersinia""".split()  # noqa: SIM905
)


class Name(IntEnum):
    """From the least to the most like a microbe's."""

    WORD = auto()  # Ferritin
    CODE = auto()  # A2, but also IL6
    LATIN = auto()  # Delftia, but also Pneumonia
    MICROBE = auto()


def kind_of_name(name: str) -> Name:
    found = re.findall(r"[^\W_]+", name)
    if (
        not _FAMILIAR.isdisjoint(map(str.casefold, found))
        or any(word.endswith("ae") or (words.is_taxon(word) and not _SHARED.search(word)) for word in found)
        or words.is_remainder(name)
        or words.is_clade(name)
        or _INFORMAL.search(name)
        or _STRAIN.search(name)
    ):
        return Name.MICROBE
    spelled = [word.capitalize() for word in found[:2] if len(word) > _LONGEST_ACRONYM or not word.isupper()]
    if any(_LATIN.match(word) and not _ENGLISH.search(word) for word in spelled):
        return Name.LATIN
    return Name.CODE if _CODE.search(name) else Name.WORD
