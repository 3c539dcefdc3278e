VERSION := $(shell cat .python-version)
# The first Python on the path that is new enough. Name another with `make PYTHON=...`.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))
ifndef PYTHON
PYTHON := $(shell for name in python$(VERSION) python3 python; do \
	$$name -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$name && break; done)
endif
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --editable
TABLE := --peers large,small,chatty,copier --models reference --sources document --topic-field id

# Modules are compiled as they are first used, which is far quicker than compiling them all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs benchmarks python

demo: .venv/.core
	mkdir -p demo
	$(BIN)/evalkit example > demo/runs.jsonl
	$(BIN)/evalkit score demo/runs.jsonl $(TABLE) --per-summary -o demo/scores.json
	$(BIN)/evalkit compare demo/scores.json --measure rouge-2-f --baseline small
	$(BIN)/evalkit report demo/scores.json --data demo/runs.jsonl $(TABLE) -o demo/report.html

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/mkdocs build --strict

benchmarks: .venv/.dev
	$(BIN)/python -m benchmarks

# A .venv that another Python made, or that has lost its own, is made anew.
.venv/pyvenv.cfg: python
	@[ "$$($(BIN)/python -VV 2>/dev/null)" = "$$($(PYTHON) -VV)" ] || $(PYTHON) -m venv --clear .venv

python:
	@$(or $(PYTHON),false) -c '$(NEW_ENOUGH)' || { \
		echo "evalkit needs Python $(VERSION) or later: install it, or name it with make PYTHON=..." >&2; \
		exit 1; }

.venv/.core: pyproject.toml .venv/pyvenv.cfg
	$(INSTALL) .
	touch $@

.venv/.dev: pyproject.toml .venv/pyvenv.cfg
	$(INSTALL) '.[dev]'
	touch $@ .venv/.core
