"""Exact text and regular expressions, tried on each note in turn."""

import math
import re
import time
import unicodedata
from collections.abc import Callable

import regex

from vault_graph.errors import VaultError, quoted
from vault_graph.notes.text import normalized

Finder = Callable[[str], int]
"""Gives the offset of the first match in a note's text, or -1."""

_SECONDS = 2.0
_SECONDS_PER_CHARACTER = 1e-7
_MOST_REPEATS = 20_000


def exact_finder(wanted: str) -> Finder:
    """Letter case aside, as in zk."""
    folded = normalized(wanted).lower()
    return lambda text: min(text.lower().find(folded), len(text))


def regex_finder(pattern: str) -> Finder:
    """All the notes share one allowance of time, which grows with the text that has been searched."""
    # The library writes out a counted repeat when it compiles, so nested ones multiply.
    counts = [(bool(group), int(count)) for group, count in re.findall(r"(\)?)\s*\{\s*(\d+)", pattern)]
    single = max((count for on_group, count in counts if not on_group), default=1)
    if math.prod(max(count, 1) for on_group, count in counts if on_group) * max(single, 1) > _MOST_REPEATS:
        raise VaultError(f"The regular expression repeats more than {_MOST_REPEATS:,} times. Use + or * instead.")
    try:
        compiled = regex.compile(unicodedata.normalize("NFC", pattern), regex.MULTILINE, cache_pattern=False)
    except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
        raise VaultError(f"{quoted(pattern)} is not a regular expression: {error}. Try match_strategy=exact.") from None
    left = _SECONDS

    def find(text: str) -> int:
        nonlocal left
        left += len(text) * _SECONDS_PER_CHARACTER
        started = time.monotonic()
        try:
            found = compiled.search(text, timeout=max(left, 1e-6), concurrent=True)
        except (TimeoutError, MemoryError):
            raise VaultError(
                "The regular expression ran too long and was stopped. Avoid nested repeats such as (a+)+, "
                "or narrow the search with paths or tags."
            ) from None
        left -= time.monotonic() - started
        return found.start() if found else -1

    return find
