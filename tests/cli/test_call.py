import json
import subprocess
import sys

import pytest

from tests.harness import DEMO_VAULT, ids, snapshot, write_files
from vault_graph.cli.main import main


@pytest.fixture
def call(tmp_path, capsys):
    write_files(tmp_path / "vault", {"A.md": "[[1.10]] #x", "1.10.md": '---\ntitle: "[red]T\\e[2J"\n---\n#y'})

    def run(*words):
        status = main(["call", *words, "--vault", str(tmp_path / "vault")])
        return status, *capsys.readouterr()

    return run


def test_values_arrive_as_typed(call):
    assert json.loads(call("graph_get_node", "node=1.10")[1])["id"] == "1.10.md"
    assert ids(json.loads(call("graph_get_neighbors", "--json", "node=[[A]]", "limit=1")[1])) == ["1.10.md"]
    assert json.loads(call("zk_search_notes", "tags=x,y", "tag_operand=OR")[1])["total"] == 2
    assert "+k: 2" in json.loads(call("zk_set_properties", "path=A", 'set={"k": 2}', "dry_run=true")[1])["diff"]


def test_a_person_gets_a_table_in_which_titles_stay_text(call, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = call("graph_hubs")[1]
    assert "inDegree" in out and "[red]T[2J" in out and "{" not in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["graph_hubs", "limit"], "not name=value"), (["graph_hubs", "limit=x"], "integer"), (["nope"], "no tool")],
)
def test_a_mistake_is_one_line_and_a_failing_status(call, words, cause):
    status, out, error = call(*words)
    assert (status, out, error.count("\n"), cause in error) == (1, "", 1, True)


def test_a_wrong_vault_stops_the_server_at_once(capsys, tmp_path):
    assert main(["--vault", str(tmp_path / "gone")]) == 1
    assert "does not exist" in capsys.readouterr().err


def test_the_demo_tours_the_vault_and_leaves_it_alone():
    before = snapshot(DEMO_VAULT)
    out = subprocess.check_output([sys.executable, "-m", "vault_graph", "demo", "--vault", DEMO_VAULT], text=True)
    assert all(
        part in out for part in ("Hubs", "What to read after", "in-degree", "Two links", "#devops", "Bike chain")
    )
    assert snapshot(DEMO_VAULT) == before
