PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Many tests start a process of their own, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint wheel-check lowest-check

demo: .venv/demo
	$(BIN)/hexwright build visegrad
	$(BIN)/hexjudge check source_data/visegrad/samples/clean-turn.vlog --html output/visegrad-report.html
	@echo
	@echo "The print kit and the VASSAL module: output/visegrad/index.html"
	@echo "The referee's report on the map:     output/visegrad-report.html"

test: .venv/test
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile $(TESTS)

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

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
