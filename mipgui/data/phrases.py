"""The parts that messages are made of."""

from collections.abc import Iterable


def short(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(values: Iterable[str], most: int = 12) -> str:
    """Such as "a, b and 3 more"."""
    values = list(values)
    rest = f" and {len(values) - most:,} more" if len(values) > most else ""
    return (", ".join(values[:most]) or "none") + rest


def quoted(names: Iterable[str], most: int = 8) -> str:
    """Such as "'a', 'b' and 3 more", with long names cut short."""
    return listed((f"'{short(name)}'" for name in names), most)


def counted(number: int, noun: str) -> str:
    """A number with its noun, in the plural where it needs one."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
