"""The failures that a user is meant to see."""


class InputError(Exception):
    """A file or a choice cannot be used. The message names the cause and says what to do."""


class Cancelled(Exception):
    """The user stopped a job."""
