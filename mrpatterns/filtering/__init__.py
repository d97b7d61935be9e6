"""Filtering: some of the records, each unchanged."""

from mrpatterns.filtering.bloom_filter import BloomFilter
from mrpatterns.filtering.bloom_filtering import BloomFiltering
from mrpatterns.filtering.distinct import Distinct
from mrpatterns.filtering.filter import Filter
from mrpatterns.filtering.grep import Grep
from mrpatterns.filtering.near_distinct import NearDistinct
from mrpatterns.filtering.sample import Sample
from mrpatterns.filtering.top_k import TopK

__all__ = [
    "BloomFilter",
    "BloomFiltering",
    "Distinct",
    "Filter",
    "Grep",
    "NearDistinct",
    "Sample",
    "TopK",
]
