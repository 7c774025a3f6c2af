"""Blanks out what hides links and tags from Obsidian: code, math and HTML markup."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyromark

from vault_graph.notes.text import with_plain_line_ends

HIDDEN = "\x00"
Span = tuple[int, int]

_SIGNS_IN_WIKILINK = re.compile(r"\[\[[^\[\]\n$<]*+[$<][^\[\]\n]*+\]\]")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_INDENT = re.compile(r"^[ \t>]*+.", re.MULTILINE)
_MATH_BLOCK = re.compile(r"\n[ \t>]*+\$\$.*?\$\$", re.DOTALL)
_HTML_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)|</?[A-Za-z][^<>]*+>|`[^`\n]++`",
    re.DOTALL | re.IGNORECASE,
)
_OPTIONS = pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_FOOTNOTES


def visible(text: str, body_start: int = 0) -> str:
    """`text` with its header and all that is hidden overwritten. Offsets and lines stay; only `\\n` ends a line."""
    view = with_plain_line_ends(text)
    body = view[body_start:]
    if "`" in body or "<" in body or "$" in body or "\t" in body or "    " in body or ("~" in body and "~~~" in body):
        body = blank(body, _hidden_spans(_one_byte_each(body)))
        if "$" in body and "$$" in body:  # Unlike CommonMark's, Obsidian's math block runs over empty lines.
            body = blank(body, ((found.start(), found.end() - 1) for found in _MATH_BLOCK.finditer("\n" + body)))
    return _blanked(view[:body_start]) + body


def blank(text: str, spans: Iterable[Span]) -> str:
    """Overwrite spans, which come in order."""
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            pieces += [text[done:start], _blanked(text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:] if pieces else text


def comment_spans(view: str) -> list[Span]:
    """Where `%% comments %%` are."""
    spans = []
    start = view.find("%%") if "%" in view else -1
    while start >= 0 and (end := view.find("%%", start + 2)) >= 0:
        spans.append((start, end + 2))
        start = view.find("%%", end + 2)
    return spans


def _blanked(text: str) -> str:
    return "\n".join([HIDDEN * len(line) for line in text.split("\n")]) if "\n" in text else HIDDEN * len(text)


def _one_byte_each(text: str) -> str:
    """The parser counts bytes. With a neutral ASCII sign for every other character, bytes are characters."""
    if not text.isascii():
        text = text.encode("ascii", "replace").decode().replace("?", ",")
    if "$" in text or "<" in text:  # Obsidian reads a wikilink first, so nothing opens inside one.
        text = _SIGNS_IN_WIKILINK.sub(lambda link: link[0].replace("$", ",").replace("<", ","), text)
    return text


def _hidden_spans(text: str) -> Iterator[Span]:
    event: Any
    for event, where in pyromark.events_with_range(text, options=_OPTIONS, merge_text=True):
        if "Text" in event or "End" in event:
            continue
        start, end = where["start"], where["end"]
        if "Start" in event:
            opened = event["Start"]
            if opened == "HtmlBlock":
                yield from (markup.span() for markup in _HTML_MARKUP.finditer(text, start, end))
            elif "CodeBlock" in opened:
                if opened["CodeBlock"] == "Indented" and _LIST_ITEM.match(text, start, end):
                    # Obsidian reads an indented list as a list. As a paragraph, it hides what its items would.
                    flat = _INDENT.sub(lambda lead: "," * (len(lead[0]) - 1) + _unless_block(lead[0]), text[start:end])
                    yield from ((start + first, start + last) for first, last in _hidden_spans(flat))
                else:
                    yield start, end
        elif "InlineMath" in event:
            if not text[end : end + 1].isdigit():  # "from $5 to US$10" is about money.
                yield start, end
        elif "Code" in event or "InlineHtml" in event or "DisplayMath" in event:
            yield start, end


def _unless_block(lead: str) -> str:
    return lead[-1] if lead[-1] in "`$<" else ","
