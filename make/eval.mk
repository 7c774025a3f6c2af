.PHONY: eval

# make eval ONLY=links, or ONLY=retrieval, runs one of the two.
eval: $(READY)
	$(BIN)/python -m benchmarks.eval $(ONLY)
