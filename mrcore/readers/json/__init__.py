"""JSON Lines, and JSON arrays of objects."""

from mrcore.readers.json.source import JsonLinesSource, JsonSource

__all__ = ["JsonLinesSource", "JsonSource"]
