PYTHON ?= python3
BIN := .venv/bin

.PHONY: all reference test lint clean

all: .venv/.installed
	$(BIN)/python build.py
	$(BIN)/lexicon query reference relations-by-preposition
	@printf '%s\n' '' 'Try next, after `source .venv/bin/activate`:' \
	  '  lexicon show reference "cane da caccia"' \
	  '  lexicon classify "forchetta da dessert" "morte per stenti"' \
	  '  lexicon neighbours "statua di pietra"' \
	  '  lexicon query --list' \
	  '  lexicon build lexicon/resources/it/sample.txt -o out'

test: .venv/.tools
	$(BIN)/pytest

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: .venv/.tools
	$(BIN)/python docs/write_reference.py

clean:
	rm -rf .venv

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch .venv/.installed $@
