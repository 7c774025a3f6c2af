# Long runs: beside other servers, at 100,000 notes, under abuse. See docs/development.md.
PEERS ?= build/peers
SEED ?= 1
FUZZ_SECONDS ?= 60

.PHONY: bench-peers bench-scale stress fuzz

$(PEERS)/.ready:
	$(PYTHON) -m venv $(PEERS)/venv
	$(PEERS)/venv/bin/pip install --quiet 'markdown-vault-mcp[file-watcher]==5.1.0'
	npm install --silent --no-package-lock --prefix $(PEERS) @bitbonsai/mcpvault@0.16.0 obsidian-mcp@2.0.1
	@touch $@

bench-peers: $(READY) $(PEERS)/.ready
	$(BIN)/python -m benchmarks.peers $(PEERS)

bench-scale: $(READY)
	$(BIN)/python -m benchmarks.scale

stress: $(READY)
	$(BIN)/python -m benchmarks.stress $(SEED)

fuzz: $(READY)
	$(BIN)/python -m pip install --quiet atheris
	$(BIN)/python -m benchmarks.fuzz $(FUZZ_SECONDS)
	$(BIN)/python -m pytest -q -n auto --hypothesis-profile deep tests/tools/test_any_arguments.py
