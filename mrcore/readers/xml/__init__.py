"""Nested XML, with one element for each record."""

from mrcore.readers.xml.source import NestedXmlSource

__all__ = ["NestedXmlSource"]
