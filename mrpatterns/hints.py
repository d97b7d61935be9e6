"""The words with which `mrcore`'s error messages point to a pattern, by topic."""

HINTS = {
    "join": 'Join("key")(left, right), with Join from mrpatterns.joins',
    "group": (
        'dataset | Count(by="key"), with Count, Sum or Summarize from mrpatterns.summarization'
    ),
    "cross join": "CartesianProduct()(left, right), with CartesianProduct from mrpatterns.joins",
    "reduce": (
        'dataset | Sum("value", by="key"), with Sum from mrpatterns.summarization, '
        "or an mr.Job with your own map and reduce"
    ),
    "values of a key": (
        'dataset | Collect("value", by="key"), with Collect from mrpatterns.summarization, '
        "or an mr.Job with your own map and reduce"
    ),
    "total": (
        'dataset | Sum("field"), with Sum, Average or MinMaxCount from mrpatterns.summarization'
    ),
    "top": 'dataset | TopK(10, "field"), with TopK from mrpatterns.filtering',
    "sample": "dataset | Sample(fraction=0.1), with Sample from mrpatterns.filtering",
    "partition": 'dataset | Partition(by="key"), with Partition from mrpatterns.organization',
    "sort": 'dataset | TotalOrderSort("field"), with TotalOrderSort from mrpatterns.organization',
    "distinct": "dataset | Distinct(), with Distinct from mrpatterns.filtering",
    "pattern of one input": "Count()",
    "pattern of two inputs": 'Join("key")',
    "summaries": "mrpatterns.summarization",
    "one of each key": "Distinct or TopK",
    "many counts": "the Count pattern",
    "written for mrjob": (
        "A job written for mrjob, with `mapper(self, key, value)`, runs unchanged if it derives "
        "from mrpatterns.mrjob.MRJob."
    ),
}
