.PHONY: loki test-loki

# The folder that VAULT_GRAPH_LOG_FILE is in.
LOGS ?= $(HOME)/vault-graph-logs

loki: export VAULT_GRAPH_LOGS = $(LOGS)
loki:
	mkdir -p "$$VAULT_GRAPH_LOGS"
	VAULT_GRAPH_LOGS="$$(cd "$$VAULT_GRAPH_LOGS" && pwd)" docker compose -f integrations/loki/compose.yaml up --detach

# Needs Linux, ip and Loki's logcli.
test-loki: $(READY)
	$(OFFLINE) $(BIN)/python -m pytest -q client_checks/test_loki.py
