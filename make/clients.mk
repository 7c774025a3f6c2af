.PHONY: test-clients snapshot

CLIENTS_READY := client_checks/node_modules/.ready
# Runs its arguments with no network but loopback.
OFFLINE := unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' offline

$(CLIENTS_READY): client_checks/package.json
	cd client_checks && npm install --engine-strict --no-package-lock --no-audit --no-fund
	@touch $@

# Needs Linux, Node 22, tmux and ip. make test-clients ONLY=codex runs some of them.
test-clients: $(READY) $(CLIENTS_READY)
	$(OFFLINE) $(BIN)/python -m pytest -q client_checks --ignore client_checks/test_loki.py -k "$(ONLY)"

# Records added tools and arguments. What was promised before must still hold, or this fails too.
snapshot: $(READY)
	$(BIN)/python -m pytest -q tests/test_contract.py::test_no_promise_is_broken
	$(BIN)/python -m pytest -q tests/test_contract.py --snapshot-update
