.PHONY: mcpb

mcpb: $(READY)
	$(BIN)/python integrations/claude-desktop/build.py dist/vault-graph.mcpb
