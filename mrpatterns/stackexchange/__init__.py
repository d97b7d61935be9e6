"""Stack Exchange data dumps: their tables, the text in them, and a generator of made-up ones."""

from mrpatterns.stackexchange.archives import cache_folder, clear_cache
from mrpatterns.stackexchange.generator import generate
from mrpatterns.stackexchange.site import Site, read_table
from mrpatterns.stackexchange.text import us_state, wikipedia_links

__all__ = [
    "Site",
    "cache_folder",
    "clear_cache",
    "generate",
    "read_table",
    "us_state",
    "wikipedia_links",
]
