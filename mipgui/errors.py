"""The failures that a user is meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file or a choice cannot be used. The message names the cause and says what to do."""


class Cancelled(Exception):
    """The user stopped a job."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before the message of any InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
