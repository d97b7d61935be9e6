"""CSV and TSV, as programs and spreadsheets save them."""

from mrcore.formats.csv.source import CsvSource

__all__ = ["CsvSource"]
