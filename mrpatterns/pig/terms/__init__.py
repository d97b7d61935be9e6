"""Typed expressions, and how each is worked out on a batch."""
