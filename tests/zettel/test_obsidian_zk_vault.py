"""A vault in the form that obsidian-zk writes: headings in two languages, blank forms, and the type as a tag."""

import pytest

from tests.harness import ids
from tests.zettel.slips import TODAY, permanent

BLANK = "- **Supports (Підтримує):**\n- **Contradicts (Суперечить):**\n- **Related (Пов'язано):**"


def theirs(zk_id, claim, evidence="-", connections=BLANK):
    return (
        f'---\ntype: permanent\nzk_id: "{zk_id}"\ndate: 2025-03-01\nlast_modified: 2025-03-01\ntags:\n  - permanent\n'
        f'status: draft\nconfidence: high\nclaim: "{claim}"\naliases: []\n---\n\n# Назва\n\n'
        f"## Claim (Твердження)\n\n{claim}\n\n## Elaboration (Розкриття)\n\n"
        f"## Evidence & Support (Докази та підтримка)\n\n{evidence}\n\n"
        "## Origin (Походження)\n\n- Source (Джерело): \n\n"
        f"## Connections (Зв'язки)\n\n{connections}\n\n## References (Посилання)\n\n-\n"
    )


FILES = {
    "3-Permanent/Ґрунт.md": theirs("1", "Ґрунт живий"),
    "3-Permanent/Компост.md": theirs("1a", "Компост годує", "- Дослід", "- **Розширює:** [[Ґрунт]]"),
    "3-Permanent/Оранка.md": theirs("1a1", "Оранка шкодить", "-", "- **Contradicts (Суперечить):** [[Ґрунт]]"),
    "3-Permanent/Дощ.md": theirs("2", "Хмари поливають"),
    "2-Literature/Сад.md": "---\ntype: literature\nstatus: unprocessed\n---\n\n## Key Ideas (Ключові ідеї)\n\n"
    "1. Мульча\n2. Сівозміна\n\n## Connections (Зв'язки)\n\n- **Related (Пов’язано):** [[Ґрунт]]\n",
    "Templates/Permanent.md": "---\ntype: permanent\nstatus: draft\nzk_id: 1\n---\n",
    ".zk/config.json": '{"language": "uk"}',
    ".zk/zettelkasten.db": b"\0",
    "CLAUDE.md": "# Instructions\n",
}


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def vault(make_vault, request):
    return make_vault(
        {path: text.replace("\n", request.param) if path.endswith(".md") else text for path, text in FILES.items()}
    )


def test_it_is_read_as_it_is(vault):
    before = vault.snapshot()
    assert vault.call("zk_tree")["tree"] == (
        "1 Ґрунт [draft]\n└─ 1a Компост [draft]\n   └─ 1a1 Оранка [draft]\n2 Дощ [draft]"
    )
    assert [
        (link["title"], link["type"], link["link_type"]) for link in vault.call("zk_backlinks", zk_id="1")["incoming"]
    ] == [
        ("Сад", "literature", "related"),
        ("Компост", "permanent", "extends"),
        ("Оранка", "permanent", "contradicts"),
    ]
    assert vault.call("zk_promote", note_path="Сад", dry_run=True)["key_ideas"] == ["Мульча", "Сівозміна"]
    assert vault.call("zk_cluster_detect")["clusters"] == []
    assert vault.call("zk_find_connections", note_title="Дощ")["candidates"] == []
    assert ids(vault.call("zk_orphans", folder="3-Permanent")) == [
        f"3-Permanent/{n}.md" for n in ("Дощ", "Компост", "Оранка")
    ]
    assert vault.snapshot() == before


def test_a_blank_form_is_no_evidence_and_no_connection(vault):
    def failed(zk_id):
        return [name for name, ok in vault.call("zk_finalize", zk_id=zk_id)["checks"].items() if not ok]

    assert [failed("2"), failed("1a1"), failed("1a")] == [["has_connections", "has_evidence"], ["has_evidence"], []]
    properties = vault.call("graph_get_node", node="1a")["properties"]
    assert (properties["status"], properties["last_modified"]) == ("finalized", TODAY)


def test_a_connection_fills_in_its_blank_line(vault):
    before = vault.text("3-Permanent/Дощ.md")
    vault.call("zk_connect", source="2", target="1", type="contradicts")
    assert vault.text("3-Permanent/Дощ.md") == before.replace("(Суперечить):**", "(Суперечить):** [[Ґрунт]]")


def test_changes_keep_to_its_habits(vault):
    vault.call("zk_manage", zk_id="2", action="edit", sections={"Claim": "Дощ поливає"})
    assert vault.text("3-Permanent/Дощ.md").count("Дощ поливає") == 2
    properties = vault.call("graph_get_node", node=permanent(vault, "Нова", tags=["сад"])["path"])["properties"]
    assert (properties["zk_id"], properties["date"], properties["tags"]) == ("3", TODAY, ["permanent", "сад"])
