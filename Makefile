PYTHON ?= python3
BIN := .venv/bin
CAMPAIGN := --peers fixtures/peers --models fixtures/models --pyramids auto

.PHONY: demo test lint benchmarks

demo: .venv/.core
	$(BIN)/evalkit score $(CAMPAIGN)
	$(BIN)/evalkit score $(CAMPAIGN) --per-summary -o demo/scores.json
	$(BIN)/evalkit report demo/scores.json $(CAMPAIGN) --human fixtures/judgments.csv -o demo/report.html

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q evalkit pyramid summarizers
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q evalkit pyramid summarizers
	touch $@ .venv/.core
