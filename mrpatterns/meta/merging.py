"""Job merging."""

from __future__ import annotations

from collections.abc import Mapping

import mrcore as mr
from mrcore import plan


def merge_jobs(dataset: mr.Dataset, patterns: Mapping[str, mr.Pattern]) -> dict[str, mr.Dataset]:
    """Several jobs on one input, by name, for which the input is read and parsed once.

    The first action on any of the results computes them all, and they are kept while you hold them.
    Datasets given to one `engine.run` are merged too, with nothing kept.

    >>> from mrpatterns.summarization import Count, Sum
    >>> posts = mr.from_records([{"score": 3}, {"score": 4}])
    >>> jobs = merge_jobs(posts, {"posts": Count(), "points": Sum("score")})
    >>> jobs["posts"].collect(), jobs["points"].collect()
    ([{'count': 2}], [{'sum': 7}])

    Args:
        dataset: The input of all the jobs.
        patterns: A dict from names to patterns. The dict of results has the same names.

    Cost: one scan, of the fields that any job uses, and then each job's own shuffle. A mapper
    holds its split, or spills it, while the jobs take turns. A job that must look at the records
    first, such as a sort, adds a scan.

    See also: `Summarize` puts summaries with one key side by side.

    SQL: `SELECT COUNT(*), SUM(score) FROM posts`, or `GROUPING SETS` for unlike keys

    Pig: several `STORE`s of one `LOAD`, which Pig runs as one multi-query job
    """
    if not isinstance(patterns, Mapping):
        raise TypeError(f"merge_jobs takes a dict, {{name: pattern}}, not {patterns!r}.")
    jobs = [dataset | pattern for pattern in patterns.values()]
    return dict(zip(patterns, plan.cached(*jobs), strict=True))
