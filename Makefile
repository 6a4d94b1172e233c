# The first Python on the path that is new enough. Choose another with `make PYTHON=...`.
PYTHON ?= $(shell for name in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
VENV ?= .venv
INSTALLED := $(VENV)/genelink-installed
DATA ?= $(GENELINK_DATA)

.PHONY: demo test bundle

demo: $(INSTALLED)
	$(VENV)/bin/genelink annotate examples/abstract.txt --to table

test: $(INSTALLED)
	$(VENV)/bin/python -m pytest

# docs/training.md describes DATA. A second run resumes the first.
bundle: | $(VENV)/bin/pip
	@test -d "$(DATA)/train" || { echo "Name the corpora's folder: make bundle DATA=FOLDER" >&2; exit 2; }
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,recipes]'
	$(VENV)/bin/python recipes/fetch_sources.py build/sources
	$(VENV)/bin/genelink train --data "$(DATA)" --sources build/sources --work build/work -o build/bundle

$(VENV)/bin/pip:
	$(or $(PYTHON),$(error genelink needs Python 3.11 or later)) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@
