"""Stack Exchange data dumps: their tables, the text in them, and a generator of made-up ones."""

from mrpatterns.stackexchange.archives import cache_folder, clear_cache
from mrpatterns.stackexchange.generator import generate
from mrpatterns.stackexchange.markdown import html_to_markdown
from mrpatterns.stackexchange.markup import code_blocks, html_to_text
from mrpatterns.stackexchange.site import Site, Sites, read_table
from mrpatterns.stackexchange.text import us_state, wikipedia_links

__all__ = [
    "Site",
    "Sites",
    "cache_folder",
    "clear_cache",
    "code_blocks",
    "generate",
    "html_to_markdown",
    "html_to_text",
    "read_table",
    "us_state",
    "wikipedia_links",
]
