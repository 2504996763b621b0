PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint pytest lock

install: .venv/.installed

.venv/.installed: pyproject.toml requirements.lock
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/aulari demo

test: install
	$(MAKE) --jobs=2 --keep-going --no-print-directory lint pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# In the files' own order: by size, the few slow tests with a browser would all come last.
pytest: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# After a change to the dependencies. It needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
