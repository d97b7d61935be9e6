"""Expressions: values worked out from the fields of each record, a batch at a time."""

from __future__ import annotations

import functools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.base.attempt import current
from mrcore.base.errors import Error, no_such_field
from mrcore.records import operators
from mrcore.records.batches import Batch, array, batch_of, columns_of, whole
from mrcore.records.python import Record, to_column, to_records
from mrcore.records.types import as_type, plain


def _operator(symbol: str, reflected: bool = False) -> Callable[[Expression, Any], Expression]:
    def method(self: Expression, other: Any) -> Expression:
        return binary(symbol, other, self) if reflected else binary(symbol, self, other)

    return method


class Expression(ABC):
    """A value for each record. Start with `field` and go on with operators and methods.

    >>> good = (field("Score") / 2 > 1) & field("Tags").contains("ale")
    >>> batch = pa.record_batch({"Score": [3, 2, None], "Tags": [["ale"], ["ale"], ["ale"]]})
    >>> good.evaluate(batch).to_pylist(), good.mask(batch).to_pylist(), sorted(good.fields)
    ([True, False, None], [True, False, False], ['Score', 'Tags'])
    """

    python: bool = False
    """Whether it calls the user's Python."""

    total: bool = True
    """Whether no value of a valid type makes it raise, so that it may be moved earlier."""

    @property
    @abstractmethod
    def fields(self) -> frozenset[str] | None:
        """The fields that it reads, or None if a function of the record hides them."""

    @abstractmethod
    def evaluate(self, batch: Batch) -> pa.Array:
        """Its value for each record of the batch."""

    @abstractmethod
    def renamed(self, names: Mapping[str, str]) -> Expression:
        """The same expression, for records whose fields were renamed `{old: new}`."""

    def mask(self, batch: Batch) -> pa.Array:
        """Whether it holds for each record of the batch. Null is false."""
        truth = self._checked(operators.condition, self._truth(batch))
        return pc.and_kleene(truth, truth.is_valid()) if truth.null_count else truth

    @staticmethod
    def parse(text: str) -> Expression:
        """An expression from text in Python's syntax, where a name is a field. Nothing is run.

        >>> Expression.parse('Score > 5 and "ale" in Tags')
        (field('Score') > 5) & field('Tags').contains('ale')
        """
        from mrcore.records.parse import parse

        return parse(text)

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __lt__, __le__, __gt__, __ge__ = map(_operator, ["<", "<=", ">", ">="])
    __eq__ = _operator("==")  # type: ignore[assignment]
    __ne__ = _operator("!=")  # type: ignore[assignment]
    __hash__ = object.__hash__
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operator to us

    def __invert__(self) -> Expression:
        return _Logic("~{}", functools.partial(operators.logic, "invert"), self)

    def __neg__(self) -> Expression:
        negate = functools.partial(operators.signed, "negate_checked")
        return _Call("-{}", negate, self, total=False)

    def __abs__(self) -> Expression:
        absolute = functools.partial(operators.signed, "abs_checked")
        return _Call("abs({})", absolute, self, total=False)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self!r} has a value for each record, so `and`, `or`, `not`, `if` and `a < x < b` "
            "cannot use it. Write &, | and ~, with brackets: (field('a') > 1) & (field('b') < 2)."
        )

    def __contains__(self, item: Any) -> NoReturn:
        raise TypeError(f"`in` cannot use an expression. Write {self.contains(item)!r}.")

    def is_null(self) -> Expression:
        return _Call("{}.is_null()", operator.methodcaller("is_null"), self)

    def is_not_null(self) -> Expression:
        return _Call("{}.is_not_null()", operator.methodcaller("is_valid"), self)

    def fill_null(self, value: Any) -> Expression:
        """This value where there is one, else the given constant or expression."""
        return _Call("{}.fill_null({})", operators.fill_null, self, value)

    def isin(self, values: Iterable[Any]) -> Expression:
        """Whether it equals one of these constants. Null matches only if None is among them."""
        if isinstance(values, str | bytes | Expression) or not isinstance(values, Iterable):
            raise TypeError(f"isin takes a list of constants, not {values!r}.")
        if isinstance(values, pa.Array | pa.ChunkedArray):
            values = values.to_pylist()
        listed = [value.item() if isinstance(value, np.generic) else value for value in values]
        for example in {type(value): value for value in listed}.values():
            _Constant(example)
        if isinstance(values, Set):
            listed.sort(key=repr)  # a set's order differs between processes
        return _Call(_method("isin", repr(listed)), operators.Members(listed), self)

    def cast(self, kind: Any) -> Expression:
        """The value as another type: `int`, `float`, `str`, `"timestamp"` or any Arrow type."""
        convert = functools.partial(operators.cast, kind=as_type(kind))
        return _Call(_method("cast", repr(str(as_type(kind)))), convert, self, total=False)

    def length(self) -> Expression:
        """The number of characters in text, or of items in a list."""
        return _Call("{}.length()", operators.length, self)

    def lower(self) -> Expression:
        return _Call("{}.lower()", operators.lower, self)

    def contains(self, item: Any) -> Expression:
        """Whether text holds this text, or a list this item."""
        return _Call("{}.contains({})", operators.contains, self, item)

    def year(self) -> Expression:
        return self._part_of_time("year")

    def month(self) -> Expression:
        return self._part_of_time("month")

    def hour(self) -> Expression:
        return self._part_of_time("hour")

    def date(self) -> Expression:
        return self._part_of_time("date")

    def apply(self, function: Callable[[pa.Array], Any]) -> Expression:
        """What a function makes of an Arrow array: an array or list of the same length."""
        if not callable(function):
            raise TypeError(f"apply takes a function of an Arrow array, not {function!r}.")
        return _Apply(_method("apply", _name_of(function)), function, self, total=False)

    def _part_of_time(self, part: str) -> Expression:
        return _Call(_method(part, ""), functools.partial(operators.part_of_time, part), self)

    def _truth(self, batch: Batch) -> pa.Array:
        """Its value where a condition is wanted."""
        return self.evaluate(batch)

    def _checked(self, function: Callable[..., pa.Array], *columns: pa.Array) -> pa.Array:
        try:
            return function(*columns)
        except (TypeError, ValueError, ArithmeticError, pa.ArrowException, Error) as error:
            cause = str(error).rstrip(".")
            if isinstance(error, OverflowError) or cause == "overflow":
                cause = "the result is too large for its type"
            raise Error(f"In {self!r}: {cause}.") from None


class _Field(Expression):
    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def fields(self) -> frozenset[str]:
        return frozenset([self.name])

    def evaluate(self, batch: Batch) -> pa.Array:
        if (index := batch.schema.get_field_index(self.name)) < 0:
            raise no_such_field(self.name, batch.schema.names)
        return _plain(batch.column(index))

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return _Field(names.get(self.name, self.name))

    def __repr__(self) -> str:
        return f"field({self.name!r})"


class _Constant(Expression):
    fields: frozenset[str] = frozenset()

    def __init__(self, value: Any) -> None:
        self.value = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
        try:
            operators.column_of([self.value])
        except (OverflowError, UnicodeError):
            raise ValueError(f"{value!r} is outside what a field can hold.") from None
        except Error:
            raise TypeError(f"{value!r} is not a value that a field can hold.") from None

    def evaluate(self, batch: Batch) -> pa.Array:
        return self.beside(pa.nulls(len(batch)))

    def beside(self, column: pa.Array) -> pa.Array:
        value = operators.like(self.value, column.type)
        return pa.repeat(operators.column_of([value])[0], len(column) or 1)[: len(column)]

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return self

    def __repr__(self) -> str:
        return repr(self.value)


class _Call(Expression):
    """A function of one or two columns. `form` is how it is written, with {} for each operand."""

    def __init__(
        self, form: str, function: Callable[..., Any], *operands: Any, total: bool = True
    ) -> None:
        self.form, self.function = form, function
        self.operands = [as_expression(operand) for operand in operands]
        self.python = self.python or any(operand.python for operand in self.operands)
        self.total = total and all(operand.total for operand in self.operands)

    @property
    def fields(self) -> frozenset[str] | None:
        each = [operand.fields for operand in self.operands]
        return None if None in each else frozenset().union(*filter(None, each))

    def evaluate(self, batch: Batch) -> pa.Array:
        first, last = self.operands[0], self.operands[-1]
        if len(self.operands) == 2 and isinstance(last, _Constant):
            column = first.evaluate(batch)
            columns = [column, self._checked(last.beside, column)]
        elif len(self.operands) == 2 and isinstance(first, _Constant):
            column = last.evaluate(batch)
            columns = [self._checked(first.beside, column), column]
        else:
            columns = [operand.evaluate(batch) for operand in self.operands]
        return self._checked(self.function, *columns)

    def renamed(self, names: Mapping[str, str]) -> Expression:
        operands = [operand.renamed(names) for operand in self.operands]
        return type(self)(self.form, self.function, *operands, total=self.total)

    def __repr__(self) -> str:
        texts = [repr(operand) for operand in self.operands]
        for i, operand in enumerate(self.operands):
            argument = self.form.startswith("abs") or (i == 1 and self.form.endswith(")"))
            if isinstance(operand, _Call):
                loose = not operand.form.endswith(")")
            else:
                loose = i == 0 and texts[i].startswith("-")
            if loose and not argument:
                texts[i] = f"({texts[i]})"
        return self.form.format(*texts)


class _Logic(_Call):
    def evaluate(self, batch: Batch) -> pa.Array:
        return self._checked(self.function, *(operand._truth(batch) for operand in self.operands))


class _Apply(_Call):
    python = True

    def evaluate(self, batch: Batch) -> pa.Array:
        result = self.function(self.operands[0].evaluate(batch))
        current().tick()
        if isinstance(result, list | tuple):
            result = to_column(list(result), repr(self))
        elif hasattr(result, "__array__") and not isinstance(result, pa.Array | pa.ChunkedArray):
            result = self._checked(pa.array, result)
        if not isinstance(result, pa.Array | pa.ChunkedArray) or len(result) != len(batch):
            raise Error(f"In {self!r}: the function must return an array as long as its argument.")
        return _plain(whole(result))


class _RecordFunction(Expression):
    python, total, fields = True, False, None

    def __init__(
        self, function: Callable[[Record], Any], renames: tuple[Mapping[str, str], ...] = ()
    ) -> None:
        self.function, self.renames = function, renames

    def evaluate(self, batch: Batch) -> pa.Array:
        return to_column(self._each(batch, lambda value: value), repr(self))

    def _truth(self, batch: Batch) -> pa.Array:
        return array(np.array(self._each(batch, bool), np.bool_))

    def _each(self, batch: Batch, convert: Callable[[Any], Any]) -> list[Any]:
        for names in reversed(self.renames):
            have = columns_of(batch)
            kept = {name: column for name, column in have.items() if name not in names.values()}
            back = {old: have[new] for old, new in names.items() if new in have}
            batch = batch_of(kept | back, len(batch))
        values, tick = [], current().tick
        for record in to_records(batch):
            tick()
            try:
                values.append(convert(self.function(record)))
            except Exception as error:
                error.mr_record = record  # type: ignore[attr-defined]
                raise
        return values

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return _RecordFunction(self.function, (*self.renames, dict(names)))

    def __repr__(self) -> str:
        return _name_of(self.function)


def field(name: str) -> Expression:
    """The value of a field, to build conditions and new fields from.

    >>> field("Score") // 2 + 1
    (field('Score') // 2) + 1
    """
    if not isinstance(name, str):
        raise TypeError(f"The name of a field must be text, not {name!r}.")
    return _Field(name)


def as_expression(value: Any) -> Expression:
    """An expression from an expression, a function of one record, or a constant."""
    if isinstance(value, Expression):
        return value
    return _RecordFunction(value) if callable(value) else _Constant(value)


def binary(symbol: str, left: Any, right: Any) -> Expression:
    """The expression `left symbol right`."""
    form = f"{{}} {symbol} {{}}"
    if symbol in operators.ARITHMETIC:
        calculate = functools.partial(operators.calculate, symbol)
        return _Call(form, calculate, left, right, total=False)
    if symbol not in operators.COMPARISONS:
        kernel = "and_kleene" if symbol == "&" else "or_kleene"
        return _Logic(form, functools.partial(operators.logic, kernel), left, right)
    if left is None or right is None:
        other = as_expression(right if left is None else left)
        test = other.is_not_null() if symbol == "!=" else other.is_null()
        raise TypeError(f"`{symbol} None` is never true, since null is unknown. Write {test!r}.")
    return _Call(form, functools.partial(operators.compare, symbol), left, right)


def _method(name: str, argument: str) -> str:
    return f"{{}}.{name}({argument.replace('{', '{{').replace('}', '}}')})"


def _name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _plain(column: pa.Array) -> pa.Array:
    return column if plain(column.type) == column.type else column.cast(plain(column.type))
