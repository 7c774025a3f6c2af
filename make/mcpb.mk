.PHONY: mcpb

mcpb: $(READY) page
	$(BIN)/python integrations/claude-desktop/build.py dist/vault-graph.mcpb
