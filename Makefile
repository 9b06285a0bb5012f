BIN := .venv/bin
IS_SUPPORTED := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$each $(IS_SUPPORTED) && echo $$each && exit; done; echo python3)

.PHONY: run quick test check clients bench pins translations

run: .venv/installed
	$(BIN)/gamesite serve $(ARGS)

# For daily work: every check, and the tests that need no server.
quick: check
	$(BIN)/pytest -n 2 -m "not slow" $(ARGS)

test: .venv/installed-dev node_modules/installed
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

check: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx eslint .
	npx tsc
	$(BIN)/python clients/generate.py --check
	npx tsc --project examples

# After a change to the client library: its npm package and type declarations.
clients: .venv/installed-dev node_modules/installed
	$(BIN)/python clients/generate.py

bench: .venv/installed-dev bench/peers/node_modules/installed
	$(BIN)/python -m bench $(or $(ARGS),compare)

# Brings the built-in catalogues up to date with the source, and compiles them.
translations: .venv/installed-dev
	GAMESITE_LOCALE=gamesite/locale $(BIN)/gamesite translate de es fr ja

# Pins the newest versions that pyproject.toml allows, and fails if one would need a compiler.
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --upgrade --no-annotate --custom-compile-command "make pins"
pins: .venv/pyvenv.cfg
	$(BIN)/pip install --quiet uv
	$(PIN) --output-file requirements.txt
	$(PIN) --extra dev --extra postgres --constraint requirements.txt --output-file requirements-dev.txt
	for python in 3.11 3.12 3.13 3.14; do for platform in $(PLATFORMS); do \
		$(BIN)/uv pip compile requirements.txt --quiet --only-binary :all: \
			--python-version $$python --python-platform $$platform >/dev/null || exit; \
	done; done

# A .venv that is half made, or whose Python is too old or gone, is made again.
ifneq ($(shell test -x $(BIN)/pip && $(BIN)/python $(IS_SUPPORTED) && echo usable),usable)
.PHONY: .venv/pyvenv.cfg
endif
.venv/pyvenv.cfg:
	@$(PYTHON) $(IS_SUPPORTED) || { \
		echo "Gamesite needs Python 3.11 or later, but $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing)."; \
		echo "Install a newer one. If make does not find it, add PYTHON=/path/to/python."; \
		exit 1; } >&2
	$(PYTHON) -m venv --clear .venv

.venv/installed: requirements.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@ .venv/installed

# Without Node, the tests that need it skip.
node_modules/installed: package-lock.json
	if command -v npm >/dev/null; then npm ci --silent && touch $@; fi

bench/peers/node_modules/installed: bench/peers/package-lock.json
	if command -v npm >/dev/null; then npm ci --silent --prefix bench/peers && touch $@; fi
