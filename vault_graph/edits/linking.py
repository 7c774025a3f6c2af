"""How a link to a file is written."""

import json
import re
from urllib.parse import quote

from vault_graph.index.graph import Index
from vault_graph.index.names import Names
from vault_graph.notes.config import APP_FILE, ZK_FILE
from vault_graph.notes.model import Link
from vault_graph.notes.paths import folder_of, name_of, relative_to, stem_of, without_md

_BREAKS_A_WIKILINK = re.compile(r"[#^\[\]|`]|%%")
_BREAKS_A_DESTINATION = re.compile(r"[\s%()<>#^\[\]|`$\\\"']")
_BREAKS_A_BRACKETED_DESTINATION = re.compile(r"[%<>#`$\\]")


def link_to(index: Index, target: str, source: str, label: str | None = None, *, wiki: bool = False) -> str:
    """A new link from `source`, in the form that the vault's settings ask for. Either file may be yet to come."""
    config = index.config
    zk_form = config.get(ZK_FILE, "format", "markdown", "link-format", default="markdown") if index.dialect.zk else ""
    is_zk_markdown = zk_form == "markdown" and not config.is_obsidian
    markdown = (config.get(APP_FILE, "useMarkdownLinks", default=False) or is_zk_markdown) and not wiki
    style = "relative" if is_zk_markdown and markdown else config.get(APP_FILE, "newLinkFormat", default="shortest")
    is_unique = set(index.names.matches(name_of(target))) <= {target}
    path = name_of(target) if style == "shortest" and is_unique else target
    if style == "relative":
        path = relative_to(target, folder_of(source))
        path = path if path.startswith("../") or is_unique else "./" + path
    label = " ".join(re.sub(r"[\[\]|`]|%%", " ", label).split()) if label else None
    if markdown or _BREAKS_A_WIKILINK.search(path):
        return f"[{label or _BREAKS_A_WIKILINK.sub('', stem_of(target))}]({_encoded(path, _BREAKS_A_DESTINATION)})"
    return f"[[{without_md(path)}{f'|{label}' if label and label != without_md(path) else ''}]]"


def titled_link(index: Index, target: str, source: str, *, wiki: bool = False) -> str:
    """A link to a note. One whose file is named by an ID, or without its title's signs, is shown by its title."""
    title = index.notes[target].title
    return link_to(index, target, source, None if title == stem_of(target) else title, wiki=wiki)


def retargeted(link: Link, text: str, was: str, target: str, source: str, names: Names, *, relative: bool) -> str:
    """The source text that makes `link`, which opened `was`, open `target`. It keeps the link's own form."""
    written = link.target
    beside = relative_to(target, folder_of(source))
    dotted = beside if beside.startswith("../") else "./" + beside
    if link.form == "file":
        forms = [target]
    elif written.startswith("/"):
        forms = ["/" + target]
    elif relative:
        forms = [dotted] if written.startswith("./") else [beside, dotted]
    elif "/" in written or len(names.matches(name_of(target))) > 1:
        forms = [target, dotted]
    else:
        forms = [name_of(target), target, dotted]
    if name_of(written).lower().endswith(".md") != was.lower().endswith(".md"):
        forms = [*map(without_md, forms), *forms]
    path = next((form for form in forms if names.follow(link._replace(target=form), source) == target), forms[-1])
    if link.form in ("markdown", "definition"):
        unsafe = _BREAKS_A_BRACKETED_DESTINATION if text[link.start - 1] == "<" else _BREAKS_A_DESTINATION
        encodes_all = re.search("%[C-Fc-f][0-9A-Fa-f]", text[link.start : link.end])
        path = quote(path) if encodes_all else _encoded(path, unsafe)
    if link.quote == '"':
        return json.dumps(path, ensure_ascii=False)[1:-1]
    return path.replace("'", "''") if link.quote == "'" else path


def _encoded(path: str, unsafe: re.Pattern[str]) -> str:
    return unsafe.sub(lambda sign: quote(sign[0]), path)
