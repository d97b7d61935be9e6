"""Summarization: a few figures for each group of records."""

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
