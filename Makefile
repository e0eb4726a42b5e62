VENV ?= .venv
EXTRAS ?= dev
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN = $(VENV)/Scripts
else
PYTHON ?= python3
BIN = $(VENV)/bin
endif
# Windows has no `touch` and no `mkdir -p`.
TOUCH = $(BIN)/python -c "open('$@', 'wb').close()"

.PHONY: demo test lint

demo: $(VENV)/installed-plain
	@$(BIN)/python -c "import os; os.makedirs('build', exist_ok=True)"
	$(BIN)/ghirbal stories examples/export.csv --report build/briefing.html
	$(BIN)/ghirbal discover examples/export.csv -o build/topics.ghirbal
	$(BIN)/ghirbal shares examples/export.csv --model build/topics.ghirbal --by month --report build/trend.html

test: $(VENV)/installed-$(EXTRAS)
	$(BIN)/pytest $(TESTS)

lint: $(VENV)/installed-$(EXTRAS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-plain: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@$(TOUCH)

$(VENV)/installed-$(EXTRAS): pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	@$(TOUCH)
