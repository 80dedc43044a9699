"""The parts that messages about files are made of."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mipgui.errors import InputError


def short(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(names: Iterable[str], most: int = 8) -> str:
    """'a', 'b' and 3 more."""
    names = list(names)
    shown = ", ".join(f"'{short(name)}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before the message of any InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
