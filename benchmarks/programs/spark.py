"""Spark in local mode: data frames over lines for the summary, and an RDD for plain Python."""

import operator
import os
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

from benchmarks.programs.common import CORES, main, save, words_in


def session() -> SparkSession:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    options = {
        "spark.ui.enabled": False,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.sql.shuffle.partitions": CORES,
    }
    return SparkSession.builder.master(f"local[{CORES}]").config(map=options).getOrCreate()


def min_max_count(site: str, out: str) -> None:
    def attribute(name: str) -> sql.Column:
        return sql.regexp_extract("value", f' {name}="([^"]*)"', 1)

    rows = session().read.text(f"{site}/Posts.xml").where(sql.col("value").startswith("  <row"))
    posts = rows.select(
        attribute("OwnerUserId").try_cast("long").alias("OwnerUserId"),
        attribute("CreationDate").cast("timestamp_ntz").alias("date"),
    )
    summaries = [getattr(sql, name)("date").alias(name) for name in ("min", "max", "count")]
    posts.groupBy("OwnerUserId").agg(*summaries).write.parquet(out)


def words(site: str, out: str) -> None:
    lines = session().sparkContext.textFile(f"{site}/Comments.xml")
    pairs = lines.flatMap(lambda line: [(word, 1) for word in words_in(line)])
    save(pairs.reduceByKey(operator.add).collect(), ["word", "count"], out)


if __name__ == "__main__":
    main(globals())
