PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test check bench pins

run: .venv/installed
	$(BIN)/gamesite serve $(ARGS)

# For daily work: every check, and the tests that need no server.
quick: check
	$(BIN)/pytest -n 2 -m "not slow" $(ARGS)

test: .venv/installed-dev node_modules/installed
	$(BIN)/pytest -n 3 $(ARGS)

check: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx eslint .
	npx tsc

bench: .venv/installed-dev bench/peers/node_modules/installed
	$(BIN)/python -m bench $(or $(ARGS),compare)

# Pins the newest versions that pyproject.toml allows.
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --upgrade --no-annotate --custom-compile-command "make pins"
pins:
	$(BIN)/pip install --quiet uv
	$(PIN) --output-file requirements.txt
	$(PIN) --extra dev --extra postgres --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@ .venv/installed

# Without Node, the tests that need it skip.
node_modules/installed: package-lock.json
	if command -v npm >/dev/null; then npm ci --silent && touch $@; fi

bench/peers/node_modules/installed: bench/peers/package-lock.json
	if command -v npm >/dev/null; then npm ci --silent --prefix bench/peers && touch $@; fi
