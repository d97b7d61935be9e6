# Each target sets up .venv first if it has to.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
C_SOURCES = $(wildcard mrcore/*/*/*.[ch])

.PHONY: demo test lint docs jupyter notebooks fuzz chaos bench

demo: $(VENV)/.installed
	$(BIN)/mrpatterns run min-max-count datasets/sample/Posts.xml --field CreationDate --by OwnerUserId --format table

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -rs -n auto --dist loadgroup

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed-dev
	$(BIN)/mkdocs build --strict

jupyter: $(VENV)/.installed-notebooks $(VENV)/.installed-dev
	$(BIN)/jupyter lab notebooks

notebooks: $(VENV)/.installed-dev
	$(BIN)/python notebooks/execute.py

fuzz: $(VENV)/.installed
	$(BIN)/python fuzz/run.py --seconds 600

chaos: $(VENV)/.installed
	$(BIN)/python fuzz/chaos.py --jobs 200

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(C_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.installed-%: pyproject.toml $(C_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[$*]'
	@touch $@ $(VENV)/.installed
