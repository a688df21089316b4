"""The error that users see, and wording for it."""

from collections.abc import Iterable
from itertools import islice

ERROR, CAUTION, TOOK = "Error: ", "Caution: ", "Took "  # what such a line of a log starts with


class InputError(Exception):
    """A fault in the user's files or settings. The message gives the place and the fix."""


def examples(values: Iterable[object], most: int = 5) -> str:
    """Quote the first few values for a message."""
    first = [repr(str(value)) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (", ..." if len(first) > most else "")
