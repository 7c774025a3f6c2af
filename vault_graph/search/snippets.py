"""The few words around a match."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from vault_graph.notes.words import plain

_WIDTH = 160
_MOST_MATCHES = 60
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1?(?:ing|ed)|ies|es|ly|[sey])$")


class Snippet(NamedTuple):
    text: str
    line: int


def term_pattern(terms: list[str]) -> re.Pattern[str]:
    """Finds the terms in plain text, with any ending: near enough to the engine's stems to choose a line."""
    phrases = [r"[\W_]*".join(re.escape(_ENDING.sub("", word)) for word in plain(term).split()) for term in terms]
    return re.compile("|".join(filter(None, phrases)) or "(?!)")


def best_snippet(text: str, pattern: re.Pattern[str], body_line: int = 0) -> Snippet:
    """From the line with the most different terms. Prose wins over the header and the title's heading."""
    view = plain(text)
    seen: dict[int, set[str]] = defaultdict(set)
    first: dict[int, int] = {}
    line, counted = 0, 0
    for match in islice(pattern.finditer(view), _MOST_MATCHES):
        start = match.start()
        if not (start and view[start - 1].isascii() and view[start - 1].isalnum() and match[0].isascii()):
            line, counted = line + view.count("\n", counted, start), start
            seen[line].add(match[0])
            first.setdefault(line, start - view.rfind("\n", 0, start) - 1)
    lines = text.split("\n", max([body_line + 20, *seen]) + 1)
    if not seen:
        prose = (at for at in range(body_line, len(lines) - 1) if lines[at].strip() and not lines[at].startswith("#"))
        best = next(prose, min(body_line, len(lines) - 1))
    else:
        best = max(seen, key=lambda at: (at >= body_line and not lines[at].startswith("# "), len(seen[at]), -at))
    return Snippet(_around(lines[best], first.get(best, 0)), best + 1)


def snippet_at(text: str, offset: int) -> Snippet:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start : offset + 2 * _WIDTH].partition("\n")[0]
    return Snippet(_around(line, offset - start), text.count("\n", 0, start) + 1)


def _around(line: str, column: int) -> str:
    start = max(0, min(column - _WIDTH // 3, len(line) - _WIDTH))
    if start:
        start = line.find(" ", start, min(column, start + 20)) + 1 or start
    end = start + _WIDTH
    if end < len(line):
        end = max(line.rfind(" ", end - 20, end), 0) or end
    return "…" * (start > 0) + " ".join(line[start:end].split()) + "…" * (end < len(line))
