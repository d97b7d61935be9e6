"""Pig's types and values, in Arrow and in Python, and their conversions to and from text."""
