"""From the text of a script to parse trees: statements, parameters, macros and the grammar."""

from importlib.util import find_spec

if find_spec("lark") is None:
    raise ImportError("Pig Latin needs Lark. Install the extra: pip install 'mrpatterns[pig]'")
