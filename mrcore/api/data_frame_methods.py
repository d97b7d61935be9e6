"""What to write in place of the habits that users bring from data frames and PySpark."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from mrcore.hints import catalog_hint

_DONE_BY_PATTERNS = {
    "join": "join merge left_outer_join right_outer_join full_outer_join",
    "cross join": "cartesian cross_join",
    "group": "group_by agg count_by_key count_by_value value_counts",
    "reduce": "reduce_by_key fold_by_key aggregate_by_key combine_by_key",
    "values of a key": "group_by_key cogroup",
    "total": "reduce fold aggregate sum mean min max",
    "sort": "sort sort_values sort_by order_by sort_by_key",
    "top": "top take_ordered top_k nlargest nsmallest",
    "sample": "sample take_sample",
    "distinct": "distinct unique drop_duplicates",
    "partition": "partition_by",
}
_EQUIVALENTS = {
    'dataset.filter(field("Score") > 5)': "where query",
    'dataset.filter(field("Score").is_not_null())': "dropna drop_nulls",
    'dataset.with_fields(Score=field("Score").fill_null(0))': "fillna fill_null",
    'dataset.with_fields(half=field("Score") / 2)': "assign with_columns with_column select_expr",
    'dataset.with_fields(value=lambda record: record["value"] + 1)': "map_values key_by",
    'dataset.rename({"old": "new"})': "with_column_renamed",
    'dataset.select("name")': "keys values pluck",
    "dataset.flat_map(function), with a function that yields dicts": "flat_map_values flat_map",
    "dataset.map(function), with a function that returns a dict": "apply rdd",
    "dataset.map_batches(function)": "map_partitions map_in_pandas map_in_arrow",
    "dataset.head(5)": "take",
    "dataset.head(1)[0]": "first",
    "dataset.collect()": "compute to_dicts to_pylist to_list collect_as_map",
    "for record in dataset": "for_each to_local_iterator iter_rows",
    "dataset.to_pandas()": "to_pandas to_df",
    "dataset.cache()": "persist",
    "dataset.repartition(4)": "coalesce",
    "dataset.union(other)": "union_all union_by_name concat",
    "dataset.schema": "print_schema dtypes",
    "dataset.schema.names": "columns",
    'dataset.write("out", format="text")': "save_as_text_file",
    'dataset.write("out.csv")': "to_csv write_csv",
    'dataset.write("out.jsonl")': "to_json write_ndjson",
    'dataset.write("out.parquet")': "to_parquet write_parquet",
}


def equivalent_of(method: str) -> str | None:
    """Letter case and underscores do not count, so `flatMap` is `flat_map`."""

    def is_among(names: str) -> bool:
        return method.replace("_", "").lower() in names.replace("_", "").split()

    if method.startswith("_"):
        return None
    for topic, names in _DONE_BY_PATTERNS.items():
        if is_among(names):
            return catalog_hint(topic)
    return next((ours for ours, names in _EQUIVALENTS.items() if is_among(names)), None)


def how_to_load(value: object) -> str:
    """The call that makes a dataset of a value, which was given to another."""
    kind = type(value)  # a frame's own attributes may be its columns, or run its query
    if isinstance(value, str | os.PathLike):
        return f"Write mr.read({os.fspath(value)!r})."
    if isinstance(value, Mapping):
        return "Write mr.from_arrow(pa.table(columns)), or mr.from_records([record])."
    if hasattr(kind, "to_frame") and hasattr(kind, "dtype"):
        return "Write mr.from_arrow(series.to_frame())."
    if hasattr(kind, "__arrow_c_stream__"):
        return "Write mr.from_arrow(table)."
    for method in "toArrow", "compute", "collect", "to_table", "to_pyarrow":
        if hasattr(kind, method):  # Spark, Dask, Polars, pyarrow.dataset and Ibis
            return f"Run it first: mr.from_arrow(frame.{method}())."
    if isinstance(value, Iterable):
        return "Write mr.from_records(dicts)."
    return "Make one with read, from_records or from_arrow."
