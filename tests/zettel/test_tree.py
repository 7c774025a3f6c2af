from tests.zettel.slips import slip, slips

IDS = ("1", "1a", "1a10", "1a2", "1a2a", "1b", "2")


def test_the_tree_is_drawn_in_reading_order(make_vault):
    result = make_vault(slips(*IDS)).call("zk_tree")
    assert result["tree"].split("\n") == [
        "1 N0",
        "├─ 1a N1",
        "│  ├─ 1a2 N3",
        "│  │  └─ 1a2a N4",
        "│  └─ 1a10 N2",
        "└─ 1b N5",
        "2 N6",
    ]
    assert result["nodes"][2] == {"zk_id": "1a2", "path": "3-Permanent/N3.md", "parent": "1a"}
    assert result["gaps"] == ["1a1", "1a3–1a9"]


def test_a_root_a_context_and_a_depth_each_narrow_it(make_vault):
    vault = make_vault(slips(*IDS))
    assert vault.call("zk_tree", depth=1)["tree"] == "1 N0 (+2)\n2 N6"
    assert vault.call("zk_tree", root_id="1A", depth=1)["tree"] == "1a N1\n├─ 1a2 N3 (+1)\n└─ 1a10 N2"
    assert vault.call("zk_tree", context_id="1a10")["tree"] == "1 N0 (+1)\n└─ 1a N1\n   ├─ 1a2 N3 (+1)\n   └─ 1a10 N2 ←"
    assert 'No note has the ID "9"' in vault.error("zk_tree", root_id="9")


def test_gaps_duplicates_and_unreadable_ids_are_shown(make_vault):
    vault = make_vault(slips("1", "1a", "1A", "3/1b", "x7"))
    result = vault.call("zk_tree")
    assert result["tree"].split("\n")[1:] == [
        "└─ 1a N1 [duplicate ID]",
        "└─ 1A N2 [duplicate ID]",
        "3 (no note)",
        "└─ 3/1 (no note)",
        "   └─ 3/1b N3",
    ]
    assert (result["gaps"], result["duplicates"]) == (["2", "3", "3/1", "3/1a"], ["1a"])
    assert "N1.md, 3-Permanent/N2.md" in vault.error("zk_manage", zk_id="1a", action="archive")
    steps = vault.call("zk_review")["next"]
    assert "have the ID 1a" in steps[0]
    assert "N4.md is no Luhmann ID" in steps[1]


def test_pages_of_a_large_tree_miss_nothing(make_vault):
    vault = make_vault({f"{'Довга назва ' * 8}{n}.md": slip(f"1a{n}") for n in range(1, 151)})
    seen, more = [], True
    while more:
        page = vault.call("zk_tree", limit=200, offset=len(seen))
        assert len(page["tree"].split("\n")) == len(page["nodes"]) == page["count"]
        seen, more = seen + [node["zk_id"] for node in page["nodes"]], page["hasMore"]
    assert seen == ["1", "1a", *(f"1a{n}" for n in range(1, 151))]
    assert "←" in vault.call("zk_tree", context_id="1a140")["tree"]


def test_the_tree_follows_an_edit_made_outside(make_vault):
    vault = make_vault(slips("1", "1a"))
    assert vault.call("zk_find_by_id", zk_id="1")["children"] == ["1a"]
    vault.put("3-Permanent/N1.md", slip("2"))
    assert vault.call("zk_tree")["tree"] == "1 N0\n2 N1"
