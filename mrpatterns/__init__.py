"""The MapReduce design patterns, one class each, on the `mrcore` engine."""
