"""Link suggestions: hide a tenth of the links, with their text, and see which come back."""

import random
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from vault_graph.index.graph import Index
from vault_graph.notes.links import find_links
from vault_graph.notes.mask import visible
from vault_graph.settings import load_settings
from vault_graph.vault import Vault

Lost = dict[str, list[str]]
"""For some notes, the notes that they no longer link to."""

_MOST_NOTES = 200
_MOST_LOST = 5


def is_for_tuning(path: str) -> bool:
    """The half of the notes whose results were looked at, under other seeds, while the method was chosen."""
    return zlib.crc32(path.encode()) % 2 == 0


@contextmanager
def opened(root: Path, cache: Path) -> Iterator[Vault]:
    with closing(Vault(root, load_settings(cache_dir=cache, state_dir=cache / "state"))) as vault:
        yield vault


def hide_links(original: Vault, copy: Path, seed: int) -> Lost:
    """Write a copy of the vault without a tenth of its linked pairs."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(original.root, copy)
    chance = random.Random(seed)
    with original.read() as index:
        edges = sorted(edge for edge in index.graph.edges if all(map(index.is_rankable, edge)))
        pairs = sorted({tuple(sorted(edge)) for edge in edges})
        hidden = set(chance.sample(pairs, len(pairs) // 10))
        lost: Lost = {}
        for source, target in edges:
            if tuple(sorted((source, target))) in hidden:
                lost.setdefault(source, []).append(target)
        for source, targets in lost.items():
            text = _without_links(index, source, original.files.read(source).text, set(targets))
            (copy / source).write_bytes(text.encode())
    asked = chance.sample(sorted(lost), min(len(lost), _MOST_NOTES))
    return {source: chance.sample(lost[source], min(len(lost[source]), _MOST_LOST)) for source in asked}


def _without_links(index: Index, source: str, text: str, targets: set[str]) -> str:
    """Each link goes whole, with its label."""
    starts = {link.start for link, target in index.links_of(source) if target in targets}
    body = index.notes[source].body_start
    found = [link for link in find_links(text, text[:body] + visible(text, body)[body:]) if link.start in starts]
    for link in reversed(found):
        text = text[: link.opening] + text[link.closing :]
    return text
