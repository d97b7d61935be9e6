"""Expressions: values worked out from the fields of each record, a batch at a time.

`tree` holds the nodes that an expression is made of, and `methods` is the table of what one can
do. `choice` adds `when`, and `parse` reads text. The other files hold functions of Arrow columns.
"""

from mrcore.arrays.expressions.choice import when
from mrcore.arrays.expressions.tree import Expression, as_expression, field

__all__ = ["Expression", "as_expression", "field", "when"]
