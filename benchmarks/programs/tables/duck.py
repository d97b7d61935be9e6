"""The jobs in DuckDB. Each thread writes a file of its own, except in the sort."""

import duckdb

from benchmarks.programs.common import CORES
from benchmarks.programs.tables import WIKIPEDIA, WORD, serve

JOBS = {
    "sum": "SELECT id1, sum(v1)::BIGINT FROM {x} GROUP BY ALL",
    "sum-mean": "SELECT id3, sum(v1)::BIGINT, avg(v3) FROM {x} GROUP BY ALL",
    "three-sums": "SELECT id6, sum(v1)::BIGINT, sum(v2)::BIGINT, sum(v3) FROM {x} GROUP BY ALL",
    "median": "SELECT id4, id5, median(v3), stddev(v3) FROM {x} GROUP BY ALL",
    "top-two": "SELECT id6, unnest(v3) FROM (SELECT id6, max(v3, 2) AS v3 FROM {x} GROUP BY id6)",
    "correlation": "SELECT id2, id4, corr(v1, v2) FROM {x} GROUP BY ALL",
    "six-ids": "SELECT id1, id2, id3, id4, id5, id6, sum(v3), count(*) FROM {x} GROUP BY ALL",
    "small-join": "FROM {x} JOIN {small} USING (id3)",
    "large-join": "FROM {left} JOIN {right} USING (key)",
    "sort": "FROM {x} ORDER BY id3, v3",
    "grep": "FROM {bodies} WHERE regexp_matches(Body, '{link}')",
    "words": """SELECT word, count(*)
        FROM (SELECT unnest(regexp_extract_all(lower(Body), '{word}')) AS word FROM {bodies})
        GROUP BY ALL""",
    "running-sum": """SELECT id6, v3, v1,
            (sum(v1) OVER (PARTITION BY id6 ORDER BY v3, v1 ROWS UNBOUNDED PRECEDING))::BIGINT
        FROM {x}""",
    "running-sum-as-read": """SELECT id6, v1,
            (sum(v1) OVER (w ROWS UNBOUNDED PRECEDING))::BIGINT
        FROM read_parquet({x}, file_row_number = true)
        WINDOW w AS (PARTITION BY id6 ORDER BY file_row_number)""",
    "as-of": "SELECT l.*, right_value FROM {left} l ASOF LEFT JOIN {right} USING (key, time)",
    "as-of-no-key": "SELECT l.*, right_value FROM {left} l ASOF LEFT JOIN {right} USING (time)",
}


def run(job: str, folder: str, out: str) -> None:
    ordered, folder = job == "sort", folder.replace("'", "''")
    tables = {
        name: f"'{folder}/{name}.parquet'" for name in ("x", "small", "left", "right", "bodies")
    }
    duckdb.execute(f"SET preserve_insertion_order = {ordered}")
    result = duckdb.sql(JOBS[job].format(**tables, link=WIKIPEDIA, word=WORD))
    result.write_parquet(out, compression="snappy", per_thread_output=not ordered)


if __name__ == "__main__":
    duckdb.execute(f"SET threads = {CORES}; SET enable_progress_bar = false")
    serve(run)
