"""Summarization: a few figures for each group of records."""

import importlib
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mrpatterns.summarization.approx_count_distinct import ApproxCountDistinct
    from mrpatterns.summarization.approx_quantiles import ApproxQuantiles
    from mrpatterns.summarization.average import Average
    from mrpatterns.summarization.collect import Collect
    from mrpatterns.summarization.count import Count
    from mrpatterns.summarization.count_distinct import CountDistinct
    from mrpatterns.summarization.counters import Counters
    from mrpatterns.summarization.covariance import Covariance
    from mrpatterns.summarization.inverted_index import InvertedIndex
    from mrpatterns.summarization.median import Median
    from mrpatterns.summarization.min_max_count import MinMaxCount
    from mrpatterns.summarization.pivot import Pivot
    from mrpatterns.summarization.quantiles import Quantiles
    from mrpatterns.summarization.sum import Sum
    from mrpatterns.summarization.summarize import Summarize
    from mrpatterns.summarization.variance import Variance
    from mrpatterns.summarization.word_count import WordCount
else:

    def __getattr__(name: str) -> object:
        """A pattern is imported when first asked for: `WordCount` from `word_count.py`."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        file = re.sub(r"\B([A-Z])", r"_\1", name).lower()
        return getattr(importlib.import_module(f"{__name__}.{file}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "ApproxCountDistinct",
    "ApproxQuantiles",
    "Average",
    "Collect",
    "Count",
    "CountDistinct",
    "Counters",
    "Covariance",
    "InvertedIndex",
    "Median",
    "MinMaxCount",
    "Pivot",
    "Quantiles",
    "Sum",
    "Summarize",
    "Variance",
    "WordCount",
]
