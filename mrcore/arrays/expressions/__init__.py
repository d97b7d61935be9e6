"""Expressions: values worked out from the fields of each record, a batch at a time.

`tree` holds the nodes that an expression is made of, and `methods` is the table of what one can
do. `choice` adds `when`, and `parse` reads text. `constants` says what a constant means beside a
column. The other files hold functions of Arrow columns, built on the rules in `values`.
"""

from mrcore.arrays.expressions.choice import when
from mrcore.arrays.expressions.parse import parse as _parse
from mrcore.arrays.expressions.tree import Expression, as_expression, field

Expression.parse = staticmethod(_parse)

__all__ = ["Expression", "as_expression", "field", "when"]
