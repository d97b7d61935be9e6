"""Summarization: a few figures for each group of records."""

from mrpatterns.summarization.min_max_count import MinMaxCount

__all__ = ["MinMaxCount"]
