"""Pig Latin, run on the catalog's patterns. It needs the extra `pig`.

A script goes through three packages: `syntax` parses it, `logical` gives each relation a type, and
`physical` turns each into a dataset. Expressions are `terms`, over Pig's `values` and `functions`.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

import mrcore as mr

if TYPE_CHECKING:
    from mrpatterns.pig.logical.script import Script

__all__ = ["relations", "run"]


def run(script: str | os.PathLike[str], params: Mapping[str, object] | None = None) -> None:
    """Run a script on the current engine. A mistake in it raises `mr.Error` before anything runs.

    Args:
        script: Pig Latin, or a path. One word, or a line that ends in `.pig`, is a path.
        params: A value for each `$name`. Inside quotes, it stays inside them.

    >>> import pathlib, tempfile
    >>> posts = pathlib.Path(tempfile.mkdtemp(), "posts.tsv")
    >>> _ = posts.write_text("ann\\t5\\nbo\\t1\\nann\\t2\\n")
    >>> script = '''
    ... posts = LOAD '$input' AS (user:chararray, score:int);
    ... totals = FOREACH (GROUP posts BY user) GENERATE group AS user, SUM(posts.score) AS total;
    ... DUMP totals;'''
    >>> run(script, {"input": posts})
    (ann,7)
    (bo,1)
    """
    planned = _planned(script, params)
    from mrpatterns.pig.physical.session import Session

    Session().carry_out(planned.actions)


def relations(
    script: str | os.PathLike[str], params: Mapping[str, object] | None = None
) -> dict[str, mr.Dataset]:
    """Each alias of a script as a dataset. No STORE, DUMP or command on files is carried out.

    A tuple is a struct, and a bag a list of structs. A field with no name is called `$0` and so on,
    and a relation with no schema has one field, a list called `fields`. The arguments are as for
    `run`.
    """
    planned = _planned(script, params)
    from mrpatterns.pig.physical.plain_types import plain_columns
    from mrpatterns.pig.physical.translation import Translation

    translation = Translation()
    return {
        alias: translation.evaluator.select(translation.dataset(each), plain_columns(each.type))
        for alias, each in planned.context.relations.items()
    }


def _planned(script: str | os.PathLike[str], params: Mapping[str, object] | None) -> Script:
    from mrpatterns.pig.logical.script import Script
    from mrpatterns.pig.syntax.parameters import Parameters
    from mrpatterns.pig.syntax.text import Text

    written = os.fspath(script)
    is_path = len(written.split()) == 1 or (written.endswith(".pig") and "\n" not in written)
    text = Text.read(written) if is_path or not isinstance(script, str) else Text.of(written)
    return Script(text, Parameters(dict(params or {})))
