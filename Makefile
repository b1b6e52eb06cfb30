PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test check install install-gpu

demo: $(INSTALLED)
	$(BIN)/reasoner demo --home .demo

test: $(INSTALLED)
	$(BIN)/pytest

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
