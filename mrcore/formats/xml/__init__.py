"""Nested XML, with one element for each record."""
