"""An expression is a tree: fields and constants are its leaves, and calls join them."""

from __future__ import annotations

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, array, batch_of, columns_of, numbers, present, whole
from mrcore.arrays.columns import to_column
from mrcore.arrays.exact import exact_column, typed_column
from mrcore.arrays.expressions import constants, items, operators
from mrcore.arrays.expressions.methods import METHODS, Methods
from mrcore.arrays.expressions.other_names import no_such_method
from mrcore.arrays.objects import holds_objects
from mrcore.arrays.pickling import snapshot
from mrcore.arrays.progress import WATCHER
from mrcore.arrays.python import Record, to_records
from mrcore.arrays.values.compare import COMPARISONS, compare
from mrcore.arrays.views import in_plain_type
from mrcore.errors import Error, blame, no_such_field

_SEARCHES = ("contains", "startswith", "endswith")
"""Like arithmetic and comparisons, these take a constant as a single value."""


def _operator(symbol: str, reflected: bool = False) -> Callable[[Expression, Any], Expression]:
    def method(self: Expression, other: Any) -> Expression:
        return _binary(symbol, other, self) if reflected else _binary(symbol, self, other)

    return method


class Expression(Methods, ABC):
    """A value for each record. Start with `field` and go on with operators and methods.

    >>> good = (field("Score") / 2 > 1) & field("Tags").contains("ale")
    >>> batch = pa.record_batch({"Score": [3, 2, None], "Tags": [["ale"], ["ale"], ["ale"]]})
    >>> good.evaluate(batch).to_pylist(), good.mask(batch).to_pylist(), sorted(good.fields)
    ([True, False, None], [True, False, False], ['Score', 'Tags'])
    """

    python: bool = False
    """Whether evaluation runs Python for each record, or the user's code, and needs a process."""

    infallible: bool = True
    """True if no value of a valid type causes an error, so the planner may evaluate it early."""

    parse: ClassVar[Callable[[str], Expression]]
    """Set by this package's `__init__`, since the parser is built on this file."""

    _adapts: bool = False
    """True for an expression of constants, whose type follows the column beside them."""

    @property
    def _infers(self) -> bool:
        """Whether an empty batch shows the result's type. With the user's Python it may not."""
        return not self.python

    @property
    @abstractmethod
    def fields(self) -> frozenset[str] | None:
        """The fields that are read, or None if a function of the record hides them."""

    @abstractmethod
    def evaluate(self, batch: Batch) -> pa.Array:
        """The value for each record of the batch."""

    @abstractmethod
    def renamed(self, names: Mapping[str, str]) -> Expression:
        """The same expression, for records whose fields were renamed `{old: new}`."""

    def _with_values(self, values: Mapping[str, Expression]) -> Expression | None:
        """The same expression, with others that cannot fail in the place of some fields.

        None if that cannot be done, as when a subclass of the user's reads one of those fields.
        """
        return self if values.keys().isdisjoint(self.fields or ()) else None

    def mask(self, batch: Batch) -> pa.Array:
        """Whether this condition holds for each record of the batch. Null is false."""
        truth = self._checked(operators.condition, self._truth(batch))
        return pc.and_kleene(truth, truth.is_valid()) if truth.null_count else truth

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
    __iter__ = None  # or Python would call `__getitem__` with 0, 1, 2 and so on for ever
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operator to us

    def __invert__(self) -> Expression:
        return _Logic("~", "~{}", functools.partial(operators.logic, "invert"), self)

    def __neg__(self) -> Expression:
        negate = functools.partial(operators.signed, "negate_checked")
        return _Arithmetic("negate", "-{}", negate, self, infallible=False)

    def __abs__(self) -> Expression:
        absolute = functools.partial(operators.signed, "abs_checked")
        return _Arithmetic("abs", "abs({})", absolute, self, infallible=False)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self!r} has a value for each record, so `and`, `or`, `not`, `if` and `a < x < b` "
            "cannot use it. Write &, | and ~, with brackets: (field('a') > 1) & (field('b') < 2)."
        )

    def __contains__(self, item: Any) -> NoReturn:
        raise TypeError(f"`in` cannot use an expression. Write {self.contains(item)!r}.")

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or hasattr(type(self), name):
                return super().__getattribute__(name)
            raise AttributeError(no_such_method(name))

    def __round__(self, digits: int = 0) -> Expression:
        return self.round(digits)

    def __getitem__(self, key: Any) -> Expression:
        """A struct's field, a map's value, a list's item or a slice. Out of range is null."""
        if isinstance(key, str):
            return Call("[]", f"{{}}[{_written(key)}]", items.named_item, self, settings=(key,))
        if (type(key) is int or isinstance(key, np.integer)) and abs(int(key)) < 2**63:
            return Call("[]", f"{{}}[{key}]", items.numbered_item, self, settings=(int(key),))
        if not isinstance(key, slice):
            return Call("[]", "{}[{}]", items.item, self, key)
        bounds = [key.start, key.stop] + ([] if key.step is None else [key.step])
        if not all(isinstance(bound, int | np.integer | None) for bound in bounds) or key.step == 0:
            raise TypeError("A slice takes constant whole numbers, and a step other than 0.")
        written = ":".join("" if bound is None else str(bound) for bound in bounds)
        return Call("[]", f"{{}}[{written}]", items.sliced, self, settings=(key,))

    def apply(self, function: Callable[[pa.Array], Any]) -> Expression:
        """What a function makes of an Arrow array: an array or list of the same length."""
        if not callable(function):
            raise TypeError(f"apply takes a function of an Arrow array, not {function!r}.")
        form = f"{{}}.apply({_escaped(_name_of(function))})"
        return _Apply("apply", form, function, self, infallible=False, python=True)

    def _method(
        self,
        name: str,
        *settings: Any,
        operand: tuple[Any, ...] = (),
        python: bool = False,
        strict: bool = True,
    ) -> Expression:
        function, infallible = METHODS[name]
        if name == "fill_null":
            infallible = fit_one_type([self, *map(as_expression, operand)])
        arguments = ["{}"] * len(operand) + [_written(setting) for setting in settings]
        if not strict:
            function, infallible = functools.partial(function, strict=False), True
            arguments.append("strict=False")
        form = f"{{}}.{name}({', '.join(arguments)})"
        facts = {"infallible": infallible, "python": python}
        return Call(name, form, function, self, *operand, settings=settings, **facts)

    def _beside(self, batch: Batch, kind: pa.DataType) -> pa.Array:
        """The value beside a column of this type. A single value may stand for every record."""
        return self.evaluate(batch)

    def _as_python(self, batch: Batch, name: str) -> pa.Array | None:
        """The values as Python gave them, for the field `name`. None if they are computed."""
        return None

    def _truth(self, batch: Batch) -> pa.Array:
        """The value where a condition is wanted."""
        return self.evaluate(batch)

    def _checked(self, function: Callable[..., pa.Array], *arguments: Any) -> pa.Array:
        """The function's result, or an error that quotes this expression."""
        try:
            return function(*arguments)
        except (TypeError, ValueError, ArithmeticError, pa.ArrowException, Error) as error:
            cause = str(error).rstrip(".")
            if isinstance(error, OverflowError) or cause == "overflow":
                cause = "the result is too large for its type"
            raise Error(f"In {self!r}: {cause}.") from None


class Field(Expression):
    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def fields(self) -> frozenset[str]:
        return frozenset([self.name])

    def evaluate(self, batch: Batch) -> pa.Array:
        if (index := batch.schema.get_field_index(self.name)) < 0:
            raise no_such_field(self.name, batch.schema.names)
        column = typed_column(batch.column(index), self.name)
        return column if pa.types.is_decimal(column.type) else in_plain_type(column)

    def _as_python(self, batch: Batch, name: str) -> pa.Array | None:
        index = batch.schema.get_field_index(self.name)
        return batch[index] if index >= 0 and holds_objects(batch[index].type) else None

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return Field(names.get(self.name, self.name))

    def _with_values(self, values: Mapping[str, Expression]) -> Expression:
        return values.get(self.name, self)

    def __repr__(self) -> str:
        return f"field({self.name!r})"


class Constant(Expression):
    fields: frozenset[str] = frozenset()
    _adapts = True

    def __init__(self, value: Any) -> None:
        self.value = constants.python_constant(value)
        constants.check_constant(self.value)
        self._columns: dict[pa.DataType, pa.Array] = {}
        """The value as a column, for each type that it has stood beside."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Constant, (self.value,)

    def evaluate(self, batch: Batch) -> pa.Array:
        return for_each_record(self._beside(batch, pa.null()), batch)

    def _beside(self, batch: Batch, kind: pa.DataType) -> pa.Array:
        if (column := self._columns.get(kind)) is None:
            column = self._columns[kind] = constants.beside(self.value, kind)
        return column if len(batch) else column[:0]

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return self

    def __repr__(self) -> str:
        return repr(self.value)


class Compound(Expression):
    """An expression that is made of others, its operands."""

    def __init__(self, *operands: Any, infallible: bool = True, python: bool = False) -> None:
        self.operands = [as_expression(operand) for operand in operands]
        self.python = python or any(operand.python for operand in self.operands)
        self.infallible = infallible and all(operand.infallible for operand in self.operands)
        self._fields = self._find_fields()

    @property
    def fields(self) -> frozenset[str] | None:
        return self._fields

    def _find_fields(self) -> frozenset[str] | None:
        each = [operand.fields for operand in self.operands]
        return None if None in each else frozenset().union(*filter(None, each))

    @property
    def _infers(self) -> bool:
        return all(operand._infers for operand in self.operands)

    def renamed(self, names: Mapping[str, str]) -> Expression:
        return self._of([operand.renamed(names) for operand in self.operands])

    def _with_values(self, values: Mapping[str, Expression]) -> Expression | None:
        each = (operand._with_values(values) for operand in self.operands)
        operands = [operand for operand in each if operand is not None]
        return self._of(operands) if len(operands) == len(self.operands) else None

    def _of(self, operands: list[Expression]) -> Expression:
        changed = copy.copy(self)
        changed.operands = operands
        changed._fields = changed._find_fields()
        return changed

    def _adapted(self, operand: Expression, batch: Batch, kind: pa.DataType) -> pa.Array:
        """An operand's value beside a column. A constant's error quotes this whole expression."""
        if isinstance(operand, Constant):
            return self._checked(operand._beside, batch, kind)
        return operand._beside(batch, kind)


class Call(Compound):
    """A function of one or two columns, and of constant `settings`.

    `operator` names the function: a symbol such as "<=" or "&", or a method such as "isin".
    `form` is how the call is written, with {} for each operand.
    """

    def __init__(
        self,
        operator: str,
        form: str,
        function: Callable[..., Any],
        *operands: Any,
        settings: tuple[Any, ...] = (),
        **facts: bool,
    ) -> None:
        super().__init__(*operands, **facts)
        self.operator, self.form, self.function, self.settings = operator, form, function, settings

    def evaluate(self, batch: Batch) -> pa.Array:
        if (found := self._by_entries(batch)) is not None:
            return found
        columns = self._columns(batch)
        if self.operator in _SEARCHES and pa.types.is_string(columns[0].type):
            columns[0] = for_each_record(columns[0], batch)
        elif self.operator not in operators.ARITHMETIC and self.operator not in COMPARISONS:
            columns = [for_each_record(column, batch) for column in columns]
        return for_each_record(self._checked(self.function, *columns, *self.settings), batch)

    def _by_entries(self, batch: Batch) -> pa.Array | None:
        """If it reads only one field, and that is a dictionary: its values, from the entries'.

        It must not be able to fail, since an entry may belong to no record of the batch.
        """
        if self._fields is None or len(self._fields) != 1 or self.python or not self.infallible:
            return None
        (name,) = self._fields
        index = batch.schema.get_field_index(name)
        if index < 0 or not isinstance(column := batch.column(index), pa.DictionaryArray):
            return None
        entries, codes = column.dictionary, column.indices
        if len(entries) >= len(codes):
            return None
        if codes.null_count:
            codes = array(np.where(present(codes), numbers(codes), np.int64(len(entries))))
            entries = pa.concat_arrays([entries, pa.nulls(1, entries.type)])
        values = self.evaluate(batch_of({name: entries}))
        if pa.types.is_boolean(values.type) and not values.null_count:  # Arrow is slow to take bits
            return array(numbers(values).take(numbers(codes)))
        return values.take(codes)

    def _columns(self, batch: Batch) -> list[pa.Array]:
        """The operands' values. Constants take their meaning from the other operand's type."""
        first, last = self.operands[0], self.operands[-1]
        if len(self.operands) == 2 and first._adapts != last._adapts:
            column = (last if first._adapts else first).evaluate(batch)
            constant = self._adapted(first if first._adapts else last, batch, column.type)
            return [constant, column] if first._adapts else [column, constant]
        return [operand.evaluate(batch) for operand in self.operands]

    def __repr__(self) -> str:
        texts, before_each = [], self.form.split("{}")
        for operand, before in zip(self.operands, before_each, strict=False):
            text = repr(operand)
            is_operator = isinstance(operand, Call) and not operand.form.endswith((")", "]"))
            leading_minus = not before and text.startswith("-")
            enclosed = before.endswith(("(", "["))
            texts.append(f"({text})" if (is_operator or leading_minus) and not enclosed else text)
        return self.form.format(*texts)


class _Arithmetic(Call):
    """Beside a decimal, arithmetic on constants is decimal too: 0.06 + 0.01 is then 0.07."""

    @property
    def _adapts(self) -> bool:  # type: ignore[override]
        exact = self.operator not in ("//", "%", "**")
        return exact and all(operand._adapts for operand in self.operands)

    def _beside(self, batch: Batch, kind: pa.DataType) -> pa.Array:
        if self._adapts and pa.types.is_decimal(kind):
            columns = [self._adapted(operand, batch, kind) for operand in self.operands]
            return self._checked(self.function, *columns)
        if self.fields == frozenset() and pa.types.is_float32(kind):
            value = self.evaluate(batch_of({}, 1))[0].as_py()
            return constants.beside(value, kind)[: len(batch)]
        return self.evaluate(batch)


class _Logic(Call):
    """And, or, or not. Its operands are conditions."""

    def evaluate(self, batch: Batch) -> pa.Array:
        return self._checked(self.function, *(operand._truth(batch) for operand in self.operands))


class _Apply(Call):
    """The user's function of an Arrow array."""

    _infers = False

    def evaluate(self, batch: Batch) -> pa.Array:
        result = self.function(self.operands[0].evaluate(batch))
        WATCHER.get().tick()
        if isinstance(result, list | tuple):
            result = to_column(list(result), repr(self))
        elif hasattr(result, "__array__") and not isinstance(result, pa.Array | pa.ChunkedArray):
            result = self._checked(pa.array, result)
        if not isinstance(result, pa.Array | pa.ChunkedArray) or len(result) != len(batch):
            raise Error(f"In {self!r}: the function must return an array as long as its argument.")
        return in_plain_type(whole(result))


class _RecordFunction(Expression):
    """The user's function of one record. `renames` are undone before the function is called."""

    python, infallible, fields = True, False, None

    def __init__(
        self, function: Callable[[Record], Any], renames: tuple[Mapping[str, str], ...] = ()
    ) -> None:
        self.function, self.renames = function, renames

    def evaluate(self, batch: Batch) -> pa.Array:
        return to_column(self._each(batch, lambda value: value), repr(self))

    def _as_python(self, batch: Batch, name: str) -> pa.Array:
        return exact_column(self._each(batch, lambda value: snapshot(value, name)), name)

    def _truth(self, batch: Batch) -> pa.Array:
        return array(np.array(self._each(batch, bool), np.bool_))

    def _each(self, batch: Batch, convert: Callable[[Any], Any]) -> list[Any]:
        for names in reversed(self.renames):
            have = columns_of(batch)
            kept = {name: column for name, column in have.items() if name not in names.values()}
            back = {old: have[new] for old, new in names.items() if new in have}
            batch = batch_of(kept | back, len(batch))
        values, tick = [], WATCHER.get().meter(self).tick
        for record in to_records(batch):
            tick()
            try:
                values.append(convert(self.function(record)))
            except Exception as error:
                blame(error, record)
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
    return Field(name)


def as_expression(value: Any) -> Expression:
    """An expression from an expression, a function of one record, or a constant."""
    if isinstance(value, Expression):
        return value
    return _RecordFunction(value) if callable(value) else Constant(value)


def fit_one_type(values: Sequence[Expression]) -> bool:
    """Whether these values are sure to fit one type, whatever the types of their fields.

    Beside 0.5, integers must become floats, and 2**53 + 1 cannot. Beside -1, 2**63 does not fit.
    """
    given = [value.value for value in values if isinstance(value, Constant)]
    computed = len(values) - len(given)
    return computed == 0 or (computed == 1 and all(map(_widens_no_column, given)))


def _widens_no_column(constant: Any) -> bool:
    if isinstance(constant, str):
        return ":" not in constant  # a time of day may need a finer unit, which holds fewer years
    if isinstance(constant, int):
        return 0 <= constant < 2**24  # even a float32 holds these
    return isinstance(constant, bytes | None)


def for_each_record(column: pa.Array, batch: Batch) -> pa.Array:
    """A column with a value for each record, from one that may have a single value for all."""
    return column if len(column) == len(batch) else pa.repeat(column[0], len(batch))


def _binary(symbol: str, left: Any, right: Any) -> Expression:
    """The expression `left symbol right`."""
    form = f"{{}} {symbol} {{}}"
    if symbol in operators.ARITHMETIC:
        calculate = functools.partial(operators.calculate, symbol)
        return _Arithmetic(symbol, form, calculate, left, right, infallible=False)
    if symbol not in COMPARISONS:
        kernel = "and_kleene" if symbol == "&" else "or_kleene"
        return _Logic(symbol, form, functools.partial(operators.logic, kernel), left, right)
    if left is None or right is None:
        other = as_expression(right if left is None else left)
        test = other.is_not_null() if symbol == "!=" else other.is_null()
        raise TypeError(f"`{symbol} None` is never true, since null is unknown. Write {test!r}.")
    return Call(symbol, form, functools.partial(compare, symbol), left, right)


def _written(setting: Any) -> str:
    """A constant argument, as it goes into the form of a `Call`."""
    return _escaped(repr(str(setting) if isinstance(setting, pa.DataType) else setting))


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _name_of(function: Any) -> str:
    function = function.func if isinstance(function, functools.partial) else function
    return str(getattr(function, "__name__", type(function).__name__))
