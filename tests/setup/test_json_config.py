import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_graph.errors import VaultError
from vault_graph.setup.json_config import entry_at, with_entry, without_entry

KEYS = ("mcpServers", "ours")
ENTRY = {"command": 'C:\\My "tools"\\run // now', "args": ["/* a */", "Нотатки"]}


def test_a_new_file_is_plain_indented_json():
    assert with_entry("", KEYS, {"a": 1}, "f") == json.dumps({"mcpServers": {"ours": {"a": 1}}}, indent=2) + "\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_entry_follows_the_layout_of_the_file_and_leaves_no_trace(line_end):
    before = '// Mine\n{\n\t"url": "http://x", /* } */\n\t"mcpServers": {\n\t\t"other": 1.10 // keep\n\t}\n}'
    after = before.replace("1.10 // keep", '1.10, // keep\n\t\t"ours": {\n\t\t\t"a": 1\n\t\t}')
    before, after = before.replace("\n", line_end), after.replace("\n", line_end)
    assert with_entry(before, KEYS, {"a": 1}, "f") == after
    assert without_entry(after, KEYS, "f") == before


def test_changing_an_entry_keeps_the_comments_inside_it():
    before = '{"mcpServers": {"ours": {\n  "a": 1, // why\n  "gone": 2,\n  "b": 3 /* so */\n}}}'
    after = '{"mcpServers": {"ours": {\n  "a": 1, // why\n  "b": 4 /* so */\n}}}'
    assert with_entry(before, KEYS, {"a": 1, "b": 4}, "f") == after


def test_a_repeated_key_is_removed_every_time():
    assert without_entry('{"mcpServers": {"ours": 1, "ours": 2}}', KEYS, "f") == '{"mcpServers": {}}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n// note\n"a": 1,\n}', "f.json is not valid JSON .*line [34]"),
        ('{"a": 1 /* open', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "f.json is not a JSON object"),
        ('{"mcpServers": []}', '"mcpServers" in f.json is not a JSON object'),
    ],
    ids=["last comma", "open comment", "deep", "list", "list of servers"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(VaultError, match=cause):
        with_entry(text, KEYS, ENTRY, "f.json")


_values = st.recursive(
    st.integers() | st.booleans() | st.text('a"\\/*{},: é', max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "args"]), inner),
    max_leaves=4,
)
_servers = st.dictionaries(st.sampled_from(["ours", "x", "y"]), _values)


@given(st.fixed_dictionaries({}, optional={"a": _values, "mcpServers": _servers, "z": _values}), st.randoms())
def test_only_the_entry_changes_wherever_the_comments_are(settings, random):
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[-\w]+|\S', json.dumps(settings))
    text = "".join(token + random.choice(["", " ", "\n  ", "\r\n", '// c, "}\n', "/* c, { */"]) for token in tokens)
    others = {name: value for name, value in settings.get("mcpServers", {}).items() if name != "ours"}
    added = with_entry(text, KEYS, ENTRY, "f")
    assert entry_at(added, (), "f") == settings | {"mcpServers": others | {"ours": ENTRY}}
    assert entry_at(without_entry(added, KEYS, "f"), (), "f") == settings | {"mcpServers": others}
    assert entry_at(without_entry(text, KEYS, "f"), ("mcpServers",), "f") in (others, None)
    if "ours" not in settings.get("mcpServers", {}):
        assert without_entry(added, KEYS, "f").count(" c, ") == text.count(" c, ")
