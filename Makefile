# The first Python on the path that is new enough. Choose another with `make PYTHON=...`.
PYTHON ?= $(shell for name in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
VENV ?= .venv
INSTALLED := $(VENV)/genelink-installed

.PHONY: demo test

demo: $(INSTALLED)
	$(VENV)/bin/genelink annotate examples/abstract.txt --to table

test: $(INSTALLED)
	$(VENV)/bin/python -m pytest

$(VENV)/bin/pip:
	$(or $(PYTHON),$(error genelink needs Python 3.11 or later)) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@
