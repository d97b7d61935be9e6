"""Nested XML, with one element for each record."""

from mrcore.formats.xml.source import NestedXmlSource

__all__ = ["NestedXmlSource"]
