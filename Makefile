PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Without cached bytecode, each process that a test starts would compile torch again.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest

.PHONY: demo test test-calendar test-install check install install-gpu

demo: $(INSTALLED)
	$(BIN)/reasoner demo --home .demo

# Two processes, each with its own servers and one thread.
test: $(INSTALLED)
	$(PYTEST) --numprocesses 2 --dist loadgroup

# The store's tests again, on a calendar release of Neo4j with Cypher 25.
test-calendar: $(INSTALLED)
	$(PYTEST) --calendar tests/kgstore/neo4j tests/kgstore/query

test-install: $(INSTALLED)
	UV=$(abspath $(BIN)/uv) PYTHON=$(abspath $(BIN)/python) .ci/install

check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# faiss-cpu and faiss-gpu both own the module `faiss`, so one must go before the other comes.
install-gpu: $(INSTALLED)
	$(BIN)/uv pip uninstall --python $(BIN)/python faiss-cpu
	$(BIN)/uv pip install --python $(BIN)/python --reinstall-package faiss-gpu faiss-gpu

$(INSTALLED): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --python $(BIN)/python --editable ".[dev]"
	touch $@
