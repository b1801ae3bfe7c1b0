PYTHON ?= python3
BIN := .venv/bin

.PHONY: all reference test lint models trial clean

all: .venv/.installed
	$(BIN)/python build.py
	$(BIN)/lexicon query reference relations-by-preposition
	@printf '%s\n' '' 'Try next, after `source .venv/bin/activate`:' \
	  '  lexicon show reference "cane da caccia"' \
	  '  lexicon classify "forchetta da dessert" "morte per stenti"' \
	  '  lexicon neighbours "statua di pietra"' \
	  '  lexicon query --list' \
	  '  lexicon build lexicon/resources/it/sample.txt -o out'

# Each core has a process of tests, so more BLAS threads would only spin.
test: .venv/.tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: .venv/.tools
	$(BIN)/python docs/write_reference.py

# Remakes the shipped models that are older than what they learned from. See docs/models.md.
models: .venv/.training
	$(if $(DATA),,$(error Name the folder of training data, which docs/models.md describes: make models DATA=FOLDER))
	$(BIN)/python -m training --data '$(DATA)'

trial: .venv/.training
	$(BIN)/python -m training --trial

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

.venv/.training: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[training]'
	touch .venv/.installed $@
