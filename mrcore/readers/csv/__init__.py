"""CSV and TSV, as programs and spreadsheets save them."""

from mrcore.readers.csv.source import CsvSource

__all__ = ["CsvSource"]
