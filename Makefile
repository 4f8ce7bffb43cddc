PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench check-page

run: .venv/run.stamp
	$(BIN)/rimline

test: .venv/test.stamp check-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2

bench: .venv/test.stamp
	$(BIN)/python -m benchmarks

check-page: .venv/test.stamp
	scripts/find-test-tools.sh $(BIN)/python
	npx --yes --package typescript@7.1.2 tsc
	npx --yes @biomejs/biome@2.6.12 check --error-on-warnings

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/test.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
