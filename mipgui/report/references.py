"""The works that the methods text can cite."""

from collections.abc import Iterable

_REFERENCES = {
    "Jasner et al., 2021": "Jasner Y, Belogolovski A, Ben-Itzhak M, Koren O, Louzoun Y (2021). Microbiome "
    "preprocessing machine learning pipeline. Frontiers in Immunology 12:677870. "
    "doi:10.3389/fimmu.2021.677870",
    "Oudah and Henschel, 2018": "Oudah M, Henschel A (2018). Taxonomy-aware feature engineering for "
    "microbiome classification. BMC Bioinformatics 19:227. doi:10.1186/s12859-018-2205-3",
    "Pedregosa et al., 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011). Scikit-learn: machine "
    "learning in Python. Journal of Machine Learning Research 12:2825–2830.",
    "Rojas-Velazquez et al., 2024": "Rojas-Velazquez D, et al. (2024). Methodology for biomarker discovery "
    "with reproducibility in microbiome data using machine learning. BMC Bioinformatics 25:26. "
    "doi:10.1186/s12859-024-05639-3",
    "Tsamardinos et al., 2018": "Tsamardinos I, Greasidou E, Borboudakis G (2018). Bootstrapping the "
    "out-of-sample predictions for efficient and accurate cross-validation. Machine Learning 107:1895–1922. "
    "doi:10.1007/s10994-018-5714-4",
    "Walsh et al., 2021": "Walsh I, Fishman D, Garcia-Gasulla D, et al. (2021). DOME: recommendations for "
    "supervised machine learning validation in biology. Nature Methods 18:1122–1127. "
    "doi:10.1038/s41592-021-01205-4",
}


def references(texts: Iterable[str]) -> tuple[str, ...]:
    """The works that these texts cite."""
    text = " ".join(texts)
    return tuple(reference for citation, reference in _REFERENCES.items() if citation in text)
