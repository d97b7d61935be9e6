"""Stack Exchange data dumps: their tables, the text in them, and a generator of made-up ones."""

from mrpatterns.stackexchange.generator import generate
from mrpatterns.stackexchange.text import us_state, wikipedia_links

__all__ = ["generate", "us_state", "wikipedia_links"]
