PYTHON ?= python3
VENV ?= .venv
VAULT ?= test_vault
# The folder with the public vaults and test collections that benchmarks and extra checks read.
SHARED ?= ../shared
BIN := $(VENV)/bin
READY := $(VENV)/.ready
export SHARED VAULT

.PHONY: demo setup test lint docs bench check-real constraints

demo: $(READY)
	@$(BIN)/vault-graph demo --vault "$$VAULT"

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@

test: $(READY)
	$(BIN)/python -m pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -c "from vault_graph.tools.reference import write; write('docs')"

# make bench ONLY="graph notes" runs some of them.
bench: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

check-real: $(READY)
	$(BIN)/python -m pytest -q -n auto checks

constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	{ head -1 constraints.txt; $(BIN)/python -m pip freeze --exclude-editable; } \
	| sed -E 's/^(bracex|wcmatch)==.*/&; python_full_version >= "3.11.5"/' > constraints.new
	mv constraints.new constraints.txt

include $(wildcard make/*.mk)
