from tests.patterns.filtering.data import inline  # noqa: F401
