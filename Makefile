PYTHON ?= python3
BIN := .venv/bin
# Jupyter refuses to start as root, which is the only user in many containers.
LAB_FLAGS ?=
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# A notebook's cells must run in one process, so each file stays together. Small files come last.
PARALLEL := --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

.PHONY: lab test test-all test-slow test-newest lint site notebooks screenshot bench check-install compiled

lab: .venv/installed
	$(BIN)/twentyone lab lessons $(AS_ROOT) $(LAB_FLAGS)

# Only test-slow installs what the site needs.
test: .venv/with-test compiled
	$(BIN)/pytest $(PARALLEL) -m "not slow" --ignore=tests/browser/test_site.py

test-all: test test-slow test-newest check-install

test-slow: .venv/with-dev compiled
	$(BIN)/pytest $(PARALLEL) -m slow

# Running and checking a student's code read bytecode and trace, which change between Pythons.
test-newest: .venv/installed
	$$(bash scripts/newest_python.sh) -m venv --clear .venv/newest
	.venv/newest/bin/python -m pip install --quiet --editable . hypothesis nbval pytest pytest-xdist
	.venv/newest/bin/python -m compileall -q twentyone_widget
	.venv/newest/bin/pytest $(PARALLEL) tests/student_code tests/checks

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	@echo "Looking for imports of private names"
	@! grep -rnE --include='*.py' '^ *from twentyone_widget.* import (.*, )?_|^    _\w+,$$' twentyone_widget

site: .venv/with-site
	$(BIN)/python -m scripts.build_site site $(if $(PYODIDE),--pyodide "$(PYODIDE)") $(if $(COURSE),--course "$(COURSE)") $(if $(filter-out 0,$(NO_SOLUTIONS)),--no-solutions)

notebooks: .venv/installed
	$(BIN)/python scripts/run_notebooks.py

screenshot: .venv/with-test
	$(BIN)/python -m scripts.screenshot

bench: compiled .venv/with-test .venv/with-bench .venv/nbgrader/bin/nbgrader
	$(BIN)/python -m benchmarks $(ONLY)

check-install:
	PYTHON=$(PYTHON) bash scripts/check_install.sh

# pip compiles a package that it installs, but not an editable one. Each worker starts sooner so.
compiled: .venv/installed
	$(BIN)/python -m compileall -q twentyone_widget

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/nbgrader/bin/nbgrader: | .venv/installed
	$(PYTHON) -m venv .venv/nbgrader
	.venv/nbgrader/bin/python -m pip install --quiet nbgrader --editable .

.venv/with-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
