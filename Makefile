# Each target sets up .venv first if it has to.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
C_SOURCES = $(shell find mrcore -name "*.[ch]")
SPARK_WITH_DELTA = $(abspath $(VENV))/spark-with-delta
HADOOP = $(abspath $(VENV))/hadoop

.PHONY: demo test test-slow test-cluster test-hdfs hdfs-jars hadoop-jars lint docs manual jupyter notebooks fuzz chaos bench bench-hadoop

demo: $(VENV)/.installed
	$(BIN)/mrpatterns run min-max-count datasets/sample/Posts.xml --field CreationDate --by OwnerUserId --format table

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -rs -n auto --dist loadgroup -m "not slow" $(ARGS)

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -q -rs -n auto --dist loadgroup -m slow $(ARGS)

# These two start real Hadoop, and need Java 17 and Maven. See docs/clusters.md.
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
