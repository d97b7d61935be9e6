"""`when`: a value chosen by conditions."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, array, numbers
from mrcore.arrays.expressions import operators
from mrcore.arrays.expressions.columns import is_moment
from mrcore.arrays.expressions.tree import Compound, Constant, Expression


class _Choice(Compound):
    """SQL's CASE. The operands are a condition and a value for each case, then the default."""

    def evaluate(self, batch: Batch) -> pa.Array:
        *cases, default = self.operands
        if (fields := self.fields) is not None and fields <= set(batch.schema.names):
            batch = batch.select(sorted(fields))  # so that no other field is copied
        # A value is worked out only for its own records, since on others it might raise.
        undecided = np.arange(len(batch))
        rows, values = [], []
        for condition, value in zip(cases[::2], cases[1::2], strict=True):
            holds = condition.mask(batch)
            rows.append(undecided[numbers(holds)])
            values.append(value.evaluate(batch.filter(holds)))
            undecided, batch = undecided[~numbers(holds)], batch.filter(pc.invert(holds))
        rows.append(undecided)
        values.append(default.evaluate(batch))
        places = np.concatenate(rows)
        order = np.empty_like(places)
        order[places] = np.arange(len(places))
        return self._checked(self._joined, *values).take(array(order))

    def _joined(self, *columns: pa.Array) -> pa.Array:
        """The values of all the cases, end to end, in one type."""
        time = next((column.type for column in columns if is_moment(column.type)), pa.null())
        values = [*self.operands[1::2], self.operands[-1]]
        # ISO text becomes a time if another case gives one.
        alike = [
            value.beside(pa.nulls(len(column), time)) if isinstance(value, Constant) else column
            for value, column in zip(values, columns, strict=True)
        ]
        return operators.concatenate(alike)

    def __repr__(self) -> str:
        *cases, default = map(repr, self.operands)
        pairs = zip(cases[::2], cases[1::2], strict=True)
        text = ".".join(f"when({condition}, {value})" for condition, value in pairs)
        return text if default == "None" else f"{text}.otherwise({default})"


class When(_Choice):
    """What `when` returns: a choice that can take more cases, and a default."""

    def when(self, condition: Any, value: Any) -> When:
        """One more case, for the records for which no earlier condition holds."""
        return When(*self.operands[:-1], condition, value, None)

    def otherwise(self, value: Any) -> Expression:
        """The value for the records for which no condition holds."""
        return _Choice(*self.operands[:-1], value)


def when(condition: Any, value: Any) -> When:
    """The value of the first condition that holds, as SQL's CASE. It is null if none does.

    >>> from mrcore import field
    >>> mood = when(field("Score") > 5, "good").when(field("Score") < 0, "bad").otherwise("fair")
    >>> mood.evaluate(pa.record_batch({"Score": [7, -1, 2, None]})).to_pylist()
    ['good', 'bad', 'fair', 'fair']
    """
    return When(condition, value, None)
