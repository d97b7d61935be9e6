"""What to write in place of the methods that data frames have and datasets do not."""

from __future__ import annotations

from mrcore.hints import catalog_hint

_DONE_BY_PATTERNS = {
    "join": ("join", "merge"),
    "group": ("groupby", "group_by", "groupBy", "agg"),
    "sort": ("sort", "sort_values", "sort_by", "order_by", "orderBy"),
    "distinct": ("distinct", "unique", "drop_duplicates"),
}
_EQUIVALENTS = {
    ("where",): 'dataset.filter(field("Score") > 5)',
    ("assign", "with_columns", "withColumn"): 'dataset.with_fields(half=field("Score") / 2)',
}


def equivalent_of(method: str) -> str | None:
    for topic, methods in _DONE_BY_PATTERNS.items():
        if method in methods:
            return catalog_hint(topic)
    return next((ours for theirs, ours in _EQUIVALENTS.items() if method in theirs), None)
