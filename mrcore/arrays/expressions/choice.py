"""`when`: a value chosen by conditions."""

from __future__ import annotations

from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, array, numbers
from mrcore.arrays.expressions import conversions
from mrcore.arrays.expressions.tree import (
    Compound,
    Constant,
    Expression,
    fit_one_type,
    for_each_record,
)


class _Choice(Compound):
    """SQL's CASE. The operands are a condition and a value for each case, then the default."""

    def __init__(self, *operands: Any) -> None:
        super().__init__(*operands)
        self.infallible = self.infallible and fit_one_type(self._values)

    @property
    def _values(self) -> list[Expression]:
        return [*self.operands[1::2], self.operands[-1]]

    @property
    def _adapts(self) -> bool:  # type: ignore[override]
        return all(value._adapts for value in self._values)

    def evaluate(self, batch: Batch) -> pa.Array:
        return self._beside(batch, pa.null())

    def _beside(self, batch: Batch, kind: pa.DataType) -> pa.Array:
        if (fields := self.fields) is not None and fields <= set(batch.schema.names):
            batch = batch.select(sorted(fields))  # so that no other field is copied
        # A value is worked out only for its own records, since on others it might raise.
        undecided, rows, records = np.arange(len(batch)), [], []
        for condition in self.operands[:-1:2]:
            holds = condition.mask(batch)
            rows.append(undecided[numbers(holds)])
            records.append(batch.filter(holds))
            undecided, batch = undecided[~numbers(holds)], batch.filter(pc.invert(holds))
        places = np.concatenate([*rows, undecided])
        order = np.empty_like(places)
        order[places] = np.arange(len(places))
        columns = self._columns([*records, batch], kind)
        return pa.concat_arrays(self._checked(conversions.in_one_type, columns)).take(array(order))

    def _columns(self, records: list[Batch], kind: pa.DataType) -> list[pa.Array]:
        """Each case's values. Constants follow the type of the first case that has a type."""
        cases = list(zip(self._values, records, strict=True))
        typed = {
            place: value.evaluate(batch)
            for place, (value, batch) in enumerate(cases)
            if not value._adapts
        }
        kinds = [column.type for column in typed.values()]
        kinds += [value.evaluate(batch[:0]).type for value, batch in cases if _is_typed(value)]
        kind = next((each for each in kinds if not pa.types.is_null(each)), kind)
        return [
            typed[place]
            if place in typed
            else for_each_record(self._adapted(value, batch, kind), batch)
            for place, (value, batch) in enumerate(cases)
        ]

    def __repr__(self) -> str:
        *cases, default = map(repr, self.operands)
        pairs = zip(cases[::2], cases[1::2], strict=True)
        text = ".".join(f"when({condition}, {value})" for condition, value in pairs)
        return text if default == "None" else f"{text}.otherwise({default})"


def _is_typed(value: Expression) -> bool:
    """Whether the value is a constant that says what the other constants mean."""
    return isinstance(value, Constant) and isinstance(value.value, Decimal | date)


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
