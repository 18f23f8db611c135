PYTHON ?= python3
BASE = .venv-base
FULL = .venv

.PHONY: demo test

demo: $(BASE)/installed
	@$(BASE)/bin/medslot extract examples/notes

test: $(FULL)/installed
	$(FULL)/bin/ruff check .
	$(FULL)/bin/ruff format --check .
	$(FULL)/bin/lint-imports
	$(FULL)/bin/mypy
	$(FULL)/bin/pytest -q -n 2 --dist loadscope

$(BASE)/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(BASE)
	$(BASE)/bin/python -m pip install -q -c requirements.txt -e .
	@touch $@

$(FULL)/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(FULL)
	$(FULL)/bin/python -m pip install -q -r requirements.txt -e ".[train,llm,web,spark,test]"
	@touch $@
