"""The telling words of each note: those of its title and its first 500 characters of prose."""

import re
import threading
from array import array
from collections.abc import Callable, Iterable, Mapping

from vault_graph.notes.model import Note
from vault_graph.notes.paths import NotePath, fold
from vault_graph.notes.properties import header_end
from vault_graph.notes.relations import connection_type
from vault_graph.notes.text import with_line_ends
from vault_graph.notes.words import plain
from vault_graph.progress import Progress
from vault_graph.search.tokens import question_terms
from vault_graph.zettel.common_words import COMMON_WORDS
from vault_graph.zettel.conventions import section_named
from vault_graph.zettel.parts import readable

_GIST_CHARS = 500
_SOURCE_CHARS = 2500
# A word in more than a tenth of the notes, and in more than twenty, tells nothing, whatever its language.
_COMMON_SHARE, _COMMON_COUNT = 0.1, 20
_HEADING = re.compile(r"#{1,6} +(.*)")
_LABEL = re.compile(r"[-*] +(?:\*\*([^*:]{1,60})|(?:Source|Джерело)\b[^:]{0,20}:)")
_NO_PROSE = re.compile(
    r"!\[\[[^\[\]\n]*+\]\]|\[\[[^\[\]|\n]*+\||\]\([^()\s]*+\)|https?://\S++|#(?<!\S#)\S++|\[![\w-]++\]|\[.\]|[\[\]*>|]"
)
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])(?: |$)")
_HIRAGANA = re.compile("[\u3040-\u309f]")
# Sections that hold links and chores rather than the note's idea.
_ASIDES = {"connections", "potential_connections", "next_steps", "origin", "references", "progress"}


def gist(note: Note, text: str) -> str:
    """The start of what a note says, without markup, the method's headings and its connections."""
    start = header_end(text)
    lines, is_aside = [], False
    for line in readable(with_line_ends(text[start : start + _SOURCE_CHARS], "\n")).split("\n"):
        if heading := _HEADING.match(line):
            section = section_named(heading[1])
            is_aside = section in _ASIDES
            line = "" if section or heading[0].startswith("# ") else heading[1]
        elif (label := _LABEL.match(line)) and (not label[1] or connection_type(label[1])):
            continue
        if not is_aside and (line := line.strip()):
            lines.append(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line)
    said = " ".join(_NO_PROSE.sub("", "\n".join(lines)).split())
    if isinstance(claim := note.properties.get("claim"), str) and claim not in said:
        said = f"{claim} {said}"
    return shortened(said, _GIST_CHARS)


def shortened(text: str, most: int) -> str:
    """Cut after a whole word, where there is one."""
    return text if len(text) <= most else text[: max(text.rfind(" ", 0, most), most - 30)] + "…"


def keywords(note: Note, text: str) -> list[str]:
    """Words of four letters or more; in a script without spaces, pairs of characters."""
    return [
        term
        for term in question_terms(f"{note.title} {gist(note, text)}")
        if (len(term) >= 4 and term not in COMMON_WORDS and not term.isdigit())
        or (len(term) == 2 and term >= "\u0e00" and not _HIRAGANA.search(term))  # Hiragana spells the grammar.
    ]


def spellings(note: Note, text: str) -> dict[str, str]:
    """Keywords compare without accents, and are shown with them."""
    return {plain(word): word for word in re.findall(r"\w+", fold(f"{note.title} {gist(note, text)}"))}


class KeywordIndex:
    """Notes by keyword. It has a lock of its own, so that reading every note holds up no other tool."""

    def __init__(self, read: Callable[[NotePath], str], progress: Progress) -> None:
        self._read = read
        self._progress = progress
        self.lock = threading.Lock()
        self._clear()

    def catch_up(self, notes: Mapping[NotePath, Note | None], *, everything: bool) -> None:
        """Take in notes that changed or (None) went. A changed note gets a new number, and its old one goes dead."""
        if self.is_worn and everything:
            self._clear()
        gone = self._numbers.keys() - notes.keys() if everything else ()
        stale = [path for path, note in notes.items() if not note or note.revision != self._revision_of(path)]
        for path in self._progress.over([*gone, *stale], "Reading keywords"):
            if path in self._numbers:
                self._paths[self._numbers.pop(path)] = None
            if note := notes.get(path):
                number = self._numbers[path] = len(self._paths)
                self._paths.append(path)
                self._revisions.append(note.revision)
                for word in keywords(note, self._read(path)):
                    if word not in self._holders:
                        self._holders[word] = array("I")
                    self._holders[word].append(number)

    @property
    def is_worn(self) -> bool:
        """Whether so many numbers are dead that starting again pays."""
        return len(self._paths) > 2 * len(self._numbers) + 1000

    def holders(self, words: Iterable[str]) -> dict[str, set[NotePath]]:
        """The notes that have each word, unless it is common in this vault."""
        most = max(_COMMON_COUNT, _COMMON_SHARE * len(self._numbers))
        dead = len(self._paths) - len(self._numbers)
        found = {
            word: set(filter(None, map(self._paths.__getitem__, numbers)))
            for word in words
            if len(numbers := self._holders.get(word, ())) <= most + dead
        }
        return {word: paths for word, paths in found.items() if len(paths) <= most}

    def _revision_of(self, path: NotePath) -> str | None:
        return self._revisions[self._numbers[path]] if path in self._numbers else None

    def _clear(self) -> None:
        self._revisions: list[str] = []
        self._paths: list[NotePath | None] = []
        self._numbers: dict[NotePath, int] = {}
        self._holders: dict[str, array[int]] = {}
