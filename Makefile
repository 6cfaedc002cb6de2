PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Many tests start a process of their own, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

# The browser tests take Pyodide from its npm package, which is kept outside the checkout.
PYODIDE := $(shell $(PYTHON) -B -c "from builder.web.pyodide import VERSION; print(VERSION)")
PYODIDE_PACKAGE := $(HOME)/.cache/hexwright/pyodide-$(PYODIDE).tgz
export HEXWRIGHT_PYODIDE ?= $(wildcard $(PYODIDE_PACKAGE))

.PHONY: demo test lint lint-js pyodide browser-check wheel-check lowest-check

demo: .venv/demo
	$(BIN)/hexwright build visegrad
	$(BIN)/hexjudge check source_data/visegrad/samples/clean-turn.vlog --html output/visegrad-report.html
	@echo
	@echo "The print kit and the VASSAL module: output/visegrad/index.html"
	@echo "The referee, to drop logs on:        output/visegrad/referee.html"
	@echo "The referee's report on the map:     output/visegrad-report.html"

test: .venv/test
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile $(TESTS)

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js:
	npx --yes --package @biomejs/biome@2.6.12 biome check --error-on-warnings
	npx --yes --package typescript@7.1.2 tsc

pyodide: $(PYODIDE_PACKAGE)

$(PYODIDE_PACKAGE):
	mkdir -p "$(@D)"
	npm pack --silent --pack-destination "$(@D)" pyodide@$(PYODIDE)

# Every sample log, in Chromium and Firefox, from a file and from a server. `make test` tries two games.
browser-check: .venv/test pyodide
	HEXWRIGHT_EVERY_BROWSER=1 HEXWRIGHT_PYODIDE="$(PYODIDE_PACKAGE)" $(BIN)/python -m pytest tests/browser

# Installs the wheel away from the checkout, and uses it.
wheel-check: .venv/test
	$(BIN)/python tests/install/check_install.py

# Runs the tests that call each library, with the lowest version of it that we allow.
lowest-check: .venv/test
	$(BIN)/python tests/install/check_versions.py lowest

.venv/demo: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/test .venv/lint: .venv/%: .venv/demo
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
