"""JSON Lines, and JSON arrays of objects."""

from mrcore.formats.json.source import JsonLinesSource, JsonSource

__all__ = ["JsonLinesSource", "JsonSource"]
