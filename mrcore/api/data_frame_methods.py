"""What to write in place of the methods that data frames have and datasets do not."""

from __future__ import annotations

_EQUIVALENTS = {
    ("join", "merge"): 'Join("key")(left, right), with Join from mrpatterns.joins',
    ("groupby", "group_by", "groupBy", "agg"): (
        'dataset | Count(by="key"), with Count, Sum or Summarize from mrpatterns.summarization'
    ),
    ("sort", "sort_values", "sort_by", "order_by", "orderBy"): (
        'dataset | TotalOrderSort("field"), with TotalOrderSort from mrpatterns.organization'
    ),
    ("distinct", "unique", "drop_duplicates"): (
        "dataset | Distinct(), with Distinct from mrpatterns.filtering"
    ),
    ("where",): 'dataset.filter(field("Score") > 5)',
    ("assign", "with_columns", "withColumn"): 'dataset.with_fields(half=field("Score") / 2)',
}


def equivalent_of(method: str) -> str | None:
    return next((ours for theirs, ours in _EQUIVALENTS.items() if method in theirs), None)
