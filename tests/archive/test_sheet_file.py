import pandas as pd

from mipgui.archive.project import write_sheet


def test_a_sheet_that_was_edited_is_kept_when_it_is_written_again(tmp_path):
    sheet, path = pd.DataFrame({"group": ["ill"]}), tmp_path / "samples.tsv"
    for edit in ("first", "second"):
        path.write_text(edit)
        write_sheet(sheet, path)
        write_sheet(sheet, path)
    assert sorted(each.read_text() for each in (tmp_path / "replaced").iterdir()) == ["first", "second"]
    assert "ill" in path.read_text()
