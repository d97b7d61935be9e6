# Each target sets up .venv first if it has to.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
C_SOURCES = $(shell find mrcore -name "*.[ch]")
SPARK_WITH_DELTA = $(abspath $(VENV))/spark-with-delta
HADOOP = $(abspath $(VENV))/hadoop
LOWEST = $(VENV)/lowest
PYTEST_OPTIONS = -q -rs -n auto --dist loadgroup

.PHONY: demo wheel check-c test test-slow test-lowest test-cluster test-hdfs hdfs-jars hadoop-jars
.PHONY: lint docs manual jupyter notebooks fuzz chaos bench bench-hadoop

demo: $(VENV)/.installed
	$(BIN)/mrpatterns run min-max-count datasets/sample/Posts.xml --field CreationDate --by OwnerUserId --format table

# The wheel is built from the sdist. auditwheel refuses C that needs a glibc later than 2.17.
# LDSHARED keeps this machine's library paths, and the debugging symbols, out of the wheel.
wheel: $(VENV)/.installed-dev
	@$(BIN)/python -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11))' || { echo \
		"Only Python 3.11 builds a wheel for every later one. Run: make wheel PYTHON=python3.11 VENV=.venv/3.11"; \
		exit 1; }
	rm -rf build/wheel dist/mrpatterns-*
	MRPATTERNS_REQUIRE_C=1 LDSHARED="$(CC) -shared -s" \
		$(BIN)/python -m build --no-isolation --outdir build/wheel
	$(BIN)/auditwheel repair --plat manylinux_2_17_$$(uname -m) --only-plat --patcher none \
		--wheel-dir dist build/wheel/*.whl
	mv build/wheel/*.tar.gz dist

check-c: $(VENV)/.installed-cross
	.ci/check-c $(VENV)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(PYTEST_OPTIONS) -m "not slow" $(ARGS)

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest $(PYTEST_OPTIONS) -m slow $(ARGS)

test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/pytest $(PYTEST_OPTIONS) -m "not slow" $(ARGS)

# What users install is held at its lowest version. The test tools are the newest that fit.
$(LOWEST)/.installed: pyproject.toml $(C_SOURCES) | $(VENV)/.installed-dev
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip compile -q pyproject.toml --python $(@D) --resolution lowest-direct --no-deps \
		$(addprefix --extra=,dask delta excel hdfs notebooks pig s3 spark testing) -o $(@D)/floors.txt
	$(BIN)/uv pip install -q --python $(@D) -r $(@D)/floors.txt -e '.[suite]'
	@touch $@

# These two start real Hadoop, and need Java 17 and Maven. See docs/contributing.md.
test-cluster: $(VENV)/.installed-dev hadoop-jars $(SPARK_WITH_DELTA)/.installed
	PYTHONPATH=$(SPARK_WITH_DELTA) $(BIN)/pytest -q --no-skips $(ARGS) \
		tests/hadoop tests/clusters/delta_with_spark.py

test-hdfs: $(VENV)/.installed-dev hdfs-jars
	$(BIN)/pytest -q --no-skips $(ARGS) tests/hadoop/hdfs

hdfs-jars: $(HADOOP)/hdfs/.fetched
hadoop-jars: hdfs-jars $(HADOOP)/yarn/.fetched $(HADOOP)/pig/.fetched

$(HADOOP)/%/.fetched: tests/hadoop/pom.xml
	rm -rf $(@D)
	mvn -q -B -f $< -P $* dependency:copy-dependencies -DincludeScope=runtime \
		-Dmdep.stripVersion -DoutputDirectory=$(@D)
	@touch $@

# No Delta build fits the newest PySpark yet, so these tests get the one before it.
$(SPARK_WITH_DELTA)/.installed: | $(BIN)/python
	$(BIN)/python -m pip install -q --upgrade --target $(@D) 'pyspark==4.2.0'
	for jar in spark_4.2_2.13 storage kernel-api kernel-defaults kernel-unitycatalog; do \
		mvn -q -B dependency:copy -Dartifact=io.delta:delta-$$jar:4.4.1 \
			-DoutputDirectory=$(@D)/pyspark/jars || exit; \
	done
	@touch $@

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed-dev
	$(BIN)/mkdocs build --strict

manual: $(VENV)/.installed-dev
	$(BIN)/mkdocs serve

jupyter: $(VENV)/.installed-notebooks $(VENV)/.installed-dev
	$(BIN)/jupyter lab notebooks

notebooks: $(VENV)/.installed-dev
	$(BIN)/python notebooks/execute.py

fuzz: $(VENV)/.installed
	$(BIN)/python fuzz/run.py --seconds 600

chaos: $(VENV)/.installed
	$(BIN)/python fuzz/chaos.py --jobs 200

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

bench-hadoop: $(VENV)/.installed-dev $(VENV)/.installed-bench hadoop-jars
	$(BIN)/python -m benchmarks.hadoop $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(C_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.installed-%: pyproject.toml $(C_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[$*]'
	@touch $@ $(VENV)/.installed
