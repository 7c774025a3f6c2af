import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_graph.setup.toml_config import with_entry, without_entry

KEYS = ("servers", "ours")
ENTRY = {"command": 'C:\\My "tools"\\run # now', "args": ["Нотатки"], "env": {"A": "1"}}
SPELLINGS = {
    "no last line end": "a = 1 # one",
    "inline": "servers = {x = {a = 1}} # one\n",
    "inline, ours too": "servers = {ours = {a = 1}, x = {a = 1}} # one\n",
    "dotted": "servers.x.a = 1 # one\n[z]\n",
    "dotted, ours too": "servers.ours.a = 1\nservers.x.a = 1 # one\nservers.ours.b = 1\n[z]\n",
    "under the parent": "[servers]\nours = {a = 1}\nx = {a = 1} # one\n",
    "quoted": '[servers."ours"]\ncommand = "x"\n\n# one\n[servers.x]\na = 1\n',
    "scattered": "[servers.ours]\na = 1\n\n# one\n[z]\nb = 2\n\n[servers.ours.env]\nB = '2'\n# one\n[servers.x]\n",
    "in a string": 'a = """\n[servers.ours]\n# one\n"""\n',
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_however_the_tables_are_spelled_only_ours_changes(text):
    others = {"servers": {}} | tomllib.loads(text)
    others["servers"].pop("ours", None)
    added = with_entry(text, KEYS, ENTRY, "f")
    assert tomllib.loads(added) == others | {"servers": others["servers"] | {"ours": ENTRY}}
    for edited in (without_entry(added, KEYS, "f"), without_entry(text, KEYS, "f")):
        assert {"servers": {}} | tomllib.loads(edited) == others
        assert edited.count("# one") == added.count("# one") == text.count("# one")


def test_changing_an_entry_keeps_the_comments_inside_it():
    before = '[servers.ours] # head\n# why\ncommand = "old" # so\nkept = 1.10\n'
    assert with_entry(before, KEYS, {"command": "new", "kept": 1.1}, "f") == before.replace("old", "new")


@given(st.text(st.characters(codec="utf-8")))
def test_any_text_stays_text(text):
    assert tomllib.loads(with_entry("", KEYS, {"args": [text]}, "f")) == {"servers": {"ours": {"args": [text]}}}
