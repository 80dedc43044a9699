import pytest

from mipgui.data.labels import filled_spellings


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("tumour NAT NA", "NAT tumour"),
        ("WT null unknown", "WT null"),
        ("ill well NULL", "ill well"),
        ("+ - n/a", "+ -"),
        ("ill well -", "ill well"),
    ],
)
def test_a_word_for_no_value_can_be_a_value(cells, values):
    assert sorted(filled_spellings(cells.split()).values()) == values.split()
