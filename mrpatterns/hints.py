"""The words with which `mrcore`'s error messages point to a pattern, by topic."""

HINTS = {
    "join": 'Join("key")(left, right), with Join from mrpatterns.joins',
    "group": (
        'dataset | Count(by="key"), with Count, Sum or Summarize from mrpatterns.summarization'
    ),
    "sort": 'dataset | TotalOrderSort("field"), with TotalOrderSort from mrpatterns.organization',
    "distinct": "dataset | Distinct(), with Distinct from mrpatterns.filtering",
    "pattern of one input": "Count()",
    "pattern of two inputs": 'Join("key")',
    "many counts": "the Count pattern",
}
