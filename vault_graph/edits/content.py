"""Changes to a note's text. New lines end as the note's own do."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from vault_graph.edits.draft import Draft
from vault_graph.errors import VaultError, some_of
from vault_graph.notes.changes import Splice, spliced
from vault_graph.notes.sections import find_section
from vault_graph.notes.text import line_end_of, with_line_ends, with_plain_line_ends

_MOST_PLACES = 9
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n|\r|\n)?")


def replace_text(draft: Draft, path: str, edits: Sequence[tuple[str, str]]) -> None:
    """Each old text must occur exactly once in the note as it is now."""
    text = draft.text(path)
    line_end, splices = line_end_of(text), []
    for number, (old, new) in enumerate(edits, 1):
        name = f"oldText of edit {number}" if len(edits) > 1 else "oldText"
        if not old:
            raise VaultError(f"{name} is empty. To add text use zk_append_note.")
        places = _places(text, old)
        if not places:
            raise VaultError(f"{name} is not in {path}. Read the note again and copy the text exactly.")
        if len(places) > 1:
            view = with_plain_line_ends(text)
            lines = some_of(view.count("\n", 0, start) + 1 for start, _ in places)
            times = f"{len(places)}{' or more' * (len(places) == _MOST_PLACES)} times"
            raise VaultError(f"{name} occurs {times} in {path} (lines {lines}). Include more of the text around it.")
        splices.append(Splice(*places[0], with_line_ends(new, line_end)))
    if any(first.end > second.start for first, second in pairwise(sorted(splices))):
        raise VaultError("Two edits overlap. Join them into one.")
    draft.rewrite(path, spliced(text, splices))


def append_text(draft: Draft, path: str, content: str, *, blank_line: bool = True, section: str | None = None) -> None:
    """At the end of the note, or after the last line of a section."""
    if not content.strip():
        raise VaultError("content is empty. Give the text to add.")
    text = draft.text(path)
    end = find_section(draft.note(path), text, section, only_one=True).end if section else len(text)
    draft.rewrite(path, with_block(text, end, content, blank_line=blank_line))


def with_block(text: str, end: int, content: str, *, blank_line: bool = True) -> str:
    """`content` on lines of its own, after what stands before `end`. No existing byte is removed."""
    line_end = line_end_of(text)
    if end < len(text) and (rest := _REST_OF_LINE.match(text, len(text[:end].rstrip()))):
        end = rest.end()  # The empty lines before the next heading stay before it.
    before, after = text[:end], text[end:]
    gap = before[len(before.rstrip()) :]
    missing = (1 + blank_line) - with_plain_line_ends(gap).count("\n") if before.strip() else 0
    lead = line_end * max(missing, bool(before) and before[-1] not in "\r\n")
    block = with_line_ends(content.strip("\r\n"), line_end) + line_end
    return before + lead + block + line_end * (blank_line and bool(after) and after[0] not in "\r\n") + after


def _places(text: str, old: str) -> list[tuple[int, int]]:
    """Where `old` is, however the note ends its lines and composes its accents."""
    spellings = dict.fromkeys([old, unicodedata.normalize("NFC", old), unicodedata.normalize("NFD", old)])
    places: set[tuple[int, int]] = set()
    for spelling in spellings:
        lines = with_line_ends(spelling, "\n").split("\n")
        pattern = re.compile(r"(?:\r\n|\r(?!\n)|(?<!\r)\n)".join(map(re.escape, lines))) if "\r" in text else None
        wanted, start = "\n".join(lines), 0
        while len(places) < _MOST_PLACES:
            if pattern and len(lines) > 1:
                start, end = found.span() if (found := pattern.search(text, start)) else (-1, -1)
            else:
                start = text.find(wanted, start)
                end = start + len(wanted)
            if start < 0:
                break
            places.add((start, end))
            start += 1
    return sorted(places)
