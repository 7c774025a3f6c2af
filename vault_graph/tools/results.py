"""Shapes that results share, and the limit on their size."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

from pydantic_core import to_json

from vault_graph.index.graph import Index

MAX_RESULT_BYTES = 20_000
T = TypeVar("T")


class Page(TypedDict):
    count: int
    total: int
    hasMore: bool


class Node(TypedDict):
    id: str
    title: str


def node_of(index: Index, path: str) -> Node:
    return {"id": path, "title": index.node(path).title}


def paged(items: Sequence[T], limit: int, offset: int, total: int | None = None) -> tuple[Sequence[T], Page]:
    """One page of `items`. Give `total` if they are only the best of more."""
    shown = items[offset : offset + limit]
    total = len(items) if total is None else total
    return shown, {"count": len(shown), "total": total, "hasMore": offset + len(shown) < total}


def as_json(value: object) -> str:
    try:
        return to_json(value).decode()
    except ValueError:  # Half a surrogate pair, which YAML and JSON files can spell.
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def size_of(value: object) -> int:
    return len(as_json(value).encode())


def within_limit(result: Mapping[str, Any]) -> str:
    """The result as JSON text of at most `MAX_RESULT_BYTES`. A page loses its last items; `offset` reaches them."""
    text = as_json(result)
    if len(text.encode()) <= MAX_RESULT_BYTES:
        return text
    cut: dict[str, Any] = json.loads(text)
    lists = (key for key, value in cut.items() if isinstance(value, list) and len(value) == cut.get("count"))
    if "hasMore" in cut and (key := max(lists, key=lambda key: size_of(cut[key]), default=None)):
        items, excess = cut[key], size_of(cut) - MAX_RESULT_BYTES
        while excess > 0 and len(items) > 1:
            excess -= size_of(items.pop()) + 1
            cut.update(count=len(items), hasMore=True)
    while size_of(cut) > MAX_RESULT_BYTES:
        cut["truncated"] = True
        _halve_largest(cut)
    return as_json(cut)


def _halve_largest(holder: Any) -> None:
    """Shorten what makes `holder` large: one part of it if that dominates, else the number of its parts."""
    key = max(_keys(holder), key=lambda key: size_of(holder[key]))
    value = holder[key]
    if isinstance(value, str):
        holder[key] = value[: min(len(value) // 2, MAX_RESULT_BYTES // 2)] + "…"
    elif 3 * max(size_of(value[part]) for part in _keys(value)) > size_of(value) > 1000:
        _halve_largest(value)
    elif isinstance(value, list):
        del value[len(value) // 2 :]
    else:
        holder[key] = dict(list(value.items())[: len(value) // 2])


def _keys(holder: Any) -> Iterator[Any]:
    return iter(range(len(holder)) if isinstance(holder, list) else holder)
