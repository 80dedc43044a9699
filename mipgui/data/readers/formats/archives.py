"""Which members of a zip file are to be read. QIIME 2's .qza and .qzv files are zip files too."""

import re
from pathlib import PurePosixPath
from zipfile import ZipFile

from mipgui.data.phrases import distinct_names
from mipgui.data.readers import limits
from mipgui.data.readers.formats.other_kinds import Document
from mipgui.data.readers.sheets import NotNeeded

_IN_QIIME_ARCHIVE = re.compile(r"feature-table\.biom|taxonomy\.tsv|[\w-]*sequences\.fasta|level-\d+\.csv")


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def wanted_members(archive: ZipFile) -> dict[str, str]:
    """The path of each member that may hold a table, by the name to show for it."""
    paths = [PurePosixPath(member.filename) for member in archive.infolist() if not member.is_dir()]
    if any(path.parts[0] == "[Content_Types].xml" for path in paths):
        raise Document("It is a document, not a table. Copy the table into a spreadsheet.")
    if about := next((path for path in paths if path.parts[1:] == ("metadata.yaml",)), None):
        wanted = _qiime_members(archive, about, paths)
    else:
        wanted = [path for path in paths if not path.name.startswith(".") and path.parts[0] != "__MACOSX"]
    limits.check(len(wanted), limits.SHEETS, "files")
    names = distinct_names([path.parts for path in wanted], fewest_steps=2)
    # "data" is QIIME's folder for everything, and says nothing.
    names = [name if name.removeprefix("data/") in names else name.removeprefix("data/") for name in names]
    return dict(zip(names, map(str, wanted), strict=True))


def _qiime_members(archive: ZipFile, about: PurePosixPath, paths: list[PurePosixPath]) -> list[PurePosixPath]:
    wanted = [
        path for path in paths if path.parts[1:-1] == ("data",) and _IN_QIIME_ARCHIVE.fullmatch(path.name)
    ]
    if not wanted:
        kind = re.search(r"^type: *(.*)", archive.read(str(about)).decode(), re.MULTILINE)
        raise NotNeeded(
            f"It is a QIIME 2 {kind[1] if kind else 'archive'}, which no analysis needs. "
            "Use the feature table, the taxonomy and the representative sequences."
        )
    return wanted
