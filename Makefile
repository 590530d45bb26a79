PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint

report: .venv/installed
	$(BIN)/sgdcheck report --out reports

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@
