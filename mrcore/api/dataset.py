"""The dataset: a lazy plan for records, and the actions that run it."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

from mrcore.api.data_frame_methods import equivalent_of, how_to_load
from mrcore.api.engine import Engine
from mrcore.arrays.batches import concat
from mrcore.arrays.expressions import Expression, as_expression
from mrcore.arrays.objects import has_objects, typed_schema
from mrcore.arrays.python import Record
from mrcore.arrays.types import Types, as_schema
from mrcore.engine.plan.nodes import Map, Node, Stored, Union, new_token
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.pending import Cache, ReadBack, limited, scan_of
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.steps import (
    Assign,
    BatchFunction,
    Explode,
    Fields,
    Function,
    Rename,
    Select,
    Step,
    Typed,
    Where,
)
from mrcore.engine.sink import CheckedSink, Sink
from mrcore.engine.source import Source
from mrcore.errors import near_miss
from mrcore.hints import catalog_hint
from mrcore.inspect.text import printable
from mrcore.tracebacks import hide_library_frames, hide_library_frames_in_methods
from mrcore.units import check_counts

if TYPE_CHECKING:
    import pandas

    from mrcore.api.loads import Load
    from mrcore.api.pattern import Pattern
    from mrcore.inspect.explain import Explanation

Path = str | os.PathLike[str]


@hide_library_frames_in_methods
class Dataset:
    """Records in order, not yet computed. Every method gives a new dataset, or runs this one.

    >>> from mrcore import field, from_records
    >>> posts = from_records([{"Id": 1, "Tags": ["ale", "hops"]}, {"Id": 2, "Tags": []}])
    >>> posts.explode("Tags").with_fields(size=field("Tags").length()).drop("Id").collect()
    [{'Tags': 'ale', 'size': 3}, {'Tags': 'hops', 'size': 4}]
    """

    def __init__(self, node: Node) -> None:
        self._plan = node

    @property
    def _node(self) -> Node:
        """A cache that has been filled lets go of the plan behind it."""
        self._plan = self._plan.result() or self._plan
        return self._plan

    def select(self, *names: str) -> Dataset:
        """Only these fields, in this order."""
        names = tuple(dict.fromkeys(field_names(_one_by_one("select", names))))
        return apply(Select(names, name=f"select({', '.join(names)})", reads=(names,)), self)

    def drop(self, *names: str) -> Dataset:
        """All but these fields."""
        names = field_names(_one_by_one("drop", names))
        name, reads = f"drop({', '.join(names)})", (names,)
        return apply(Rename(dict.fromkeys(names), name=name, reads=reads), self)

    def rename(self, names: Mapping[str, str]) -> Dataset:
        """With fields renamed, `{old: new}`."""
        if not isinstance(names, Mapping):
            raise TypeError(f"rename takes a dict, {{old: new}}, not {names!r}.")
        name = f"rename({', '.join(field_names(list(names.values())))})"
        return apply(Rename(dict(names), name=name, reads=(field_names(list(names)),)), self)

    def with_fields(self, /, **values: Any) -> Dataset:
        """With fields added or replaced. Each is an expression, a record function or a constant."""
        return apply(Assign.of({name: as_expression(v) for name, v in values.items()}), self)

    def filter(self, condition: Expression | Callable[[Record], Any]) -> Dataset:
        """The records for which an expression, or a function of the record, is true."""
        if not (isinstance(condition, Expression) or callable(condition)):
            raise TypeError(
                "filter takes an expression, such as field('Score') > 5, or a function of one "
                f"record, not {condition!r}."
            )
        if inspect.isgeneratorfunction(condition):
            raise TypeError(
                "filter takes a function that returns True or False. To yield, use flat_map."
            )
        if not isinstance(condition, Expression):
            from mrcore.job.slips import check_gives_something

            check_gives_something(condition, "The function given to filter")
        return apply(Where.of(as_expression(condition)), self)

    def explode(self, name: str, keep_empty: bool = False) -> Dataset:
        """A record for each item of a list field. With `keep_empty`, no items give one null.

        The items of a map are structs of `key` and `value`.
        """
        if isinstance(name, list | tuple) and name:
            calls = ".".join(f"explode({each!r})" for each in name)
            raise TypeError(f"explode takes one name, not a list. Write {calls}.")
        reads = (field_names([name]),)
        return apply(Explode(name, keep_empty, name=f"explode({name})", reads=reads), self)

    def map(self, fn: Callable[[Record], Record], types: Types | None = None) -> Dataset:
        """What a function returns for each record. `types` fixes the types of some fields."""
        return self._each_record("map", fn, types)

    def flat_map(
        self, fn: Callable[[Record], Iterable[Record]], types: Types | None = None
    ) -> Dataset:
        """All the records that a function yields for each record."""
        from mrcore.job.slips import check_gives_something

        check_gives_something(fn, "The function given to flat_map")
        return self._each_record("flat_map", fn, types)

    def map_batches(
        self, fn: Callable[[pa.RecordBatch], Any], *, batch_size: int | None = None
    ) -> Dataset:
        """What a function returns or yields for each Arrow batch, of at most `batch_size` records.

        A result is a batch, a table or a dict of columns. A 2-D array is a column of lists.
        """
        from mrcore.job.functions import each_batch

        check_counts(batch_size=batch_size, optional=True)
        run = functools.partial(each_batch, fn, batch_size)
        return apply(BatchFunction(run, **_facts_of("map_batches", fn)), self)

    def union(self, *others: Dataset) -> Dataset:
        """These records, then those of each other dataset. A field that one lacks is null there."""
        if any(isinstance(other, list | tuple | Iterator) for other in others):
            raise TypeError("union takes the datasets one by one. Write first.union(*others).")
        return Dataset(Union(inputs=nodes_of([self, *others])))

    def limit(self, n: int) -> Dataset:
        """The first `n` records. Reading stops once they are found."""
        if not isinstance(n, int) or n < 0:
            raise ValueError(f"limit takes a whole number of at least 0, not {n!r}.")
        return Dataset(limited(self._node, n))

    def repartition(self, n: int) -> Dataset:
        """The same records in the same order, in `n` partitions of about as many records each."""
        from mrcore.api.repartition import Repartition

        check_counts(n=n)
        return Dataset(Repartition(n, inputs=(self._node,)))

    def cache(self) -> Dataset:
        """The same records, stored by the first run that needs them and reused while held."""
        return cached(self)[0]

    @hide_library_frames
    def __or__(self, pattern: Pattern) -> Dataset:
        if isinstance(pattern, type) and hasattr(pattern, "expand"):
            name = pattern.__name__
            raise TypeError(
                f"The right side of | must be a pattern, not its class. Write {name}()."
            )
        if not hasattr(pattern, "expand"):
            example = catalog_hint("pattern of one input") or "a Job"
            raise TypeError(
                f"The right side of | must be a pattern, such as {example}, not {pattern!r}."
            )
        return pattern(self)

    @property
    @hide_library_frames
    def schema(self) -> pa.Schema:
        """The fields and their types. Where only the records can show them, this reads or runs."""
        schema = Engine.current()._infer_schema(self._node)
        return typed(self)._computed().schema if schema is None else typed_schema(schema)

    def explain(self) -> Explanation:
        """The stages, what was folded or merged, and the fields read. It runs nothing."""
        from mrcore.inspect.explain import explain

        return explain(self._node, Engine.current()._settings)

    def collect(self) -> list[Record]:
        """All the records, as dicts."""
        return list(self.__iter__())

    def head(self, n: int = 10) -> list[Record]:
        """The first `n` records, as dicts."""
        return self.limit(n).collect()

    def show(self, n: int = 10) -> None:
        """Print the first `n` records as a table. A terminal gets the fields that fit in it."""
        from mrcore.inspect.table import print_records

        print_records(concat(list(self.limit(n)._computed().read())))

    @hide_library_frames
    def __iter__(self) -> Iterator[Record]:
        return self._computed().dicts()

    def count(self) -> int:
        """The number of records."""
        counted = self if isinstance(self._node, Stored) else self.select()
        return counted._computed().records

    def to_arrow(self) -> pa.Table:
        """All the records, as an Arrow table."""
        output = typed(self)._computed()
        return pa.Table.from_batches(list(output.read())[1:], output.schema)

    def to_pandas(self) -> pandas.DataFrame:
        """All the records, as a data frame. An integer field with nulls stays exact, as `Int64`."""
        table = self.to_arrow()
        frame = table.to_pandas()
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_integer(column.type) and column.null_count:
                exact = column.to_pandas(integer_object_nulls=True)
                kind = "UInt" if pa.types.is_unsigned_integer(column.type) else "Int"
                frame[name] = exact.astype(f"{kind}{column.type.bit_width}")
        return frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        output = typed(self)._computed()
        reader = pa.RecordBatchReader.from_batches(output.schema, output.read())
        return reader.__arrow_c_stream__(requested_schema)

    def write(
        self,
        path: Path | Sink,
        format: str | None = None,
        partition_by: str | Sequence[str] | None = None,
        overwrite: bool | Literal["partitions"] = False,
        *,
        append: bool = False,
        upsert: str | Sequence[str] | None = None,
        new_fields: bool = False,
        rows_per_file: int | None = None,
        **options: Any,
    ) -> None:
        """Write the records, whole or not at all.

        A known extension gives one file. Any other path gives a folder of parts, which are
        Parquet unless `format` says otherwise. `options` are those of the format.

        A folder or a Delta table also takes `append=True`, and `overwrite="partitions"`, which
        replaces only the `partition_by` folders that get records. `upsert` names the field or
        fields of a key: it replaces the records that have one of these keys, and adds the rest.
        With `new_fields`, the records may bring fields that the output lacks. No part holds more
        than `rows_per_file` records.
        """
        options |= {"upsert": upsert, "new_fields": new_fields, "rows_per_file": rows_per_file}
        sink = self.sink(path, format, partition_by, overwrite, append=append, **options)
        Engine.current().run(sink)

    def sink(
        self,
        path: Path | Sink,
        format: str | None = None,
        partition_by: str | Sequence[str] | None = None,
        overwrite: bool | Literal["partitions"] = False,
        *,
        append: bool = False,
        upsert: str | Sequence[str] | None = None,
        new_fields: bool = False,
        rows_per_file: int | None = None,
        **options: Any,
    ) -> Write:
        """`write`, put off until it is given to `Engine.run`."""
        if isinstance(path, Sink):
            given = format, partition_by, overwrite, append, upsert, new_fields, rows_per_file
            if any(given) or options:
                raise TypeError("A Sink takes its options itself, not from `write`.")
            return Write(typed(self), lambda: path, path.read_back)
        from mrcore.formats.reading import open_output
        from mrcore.formats.writing import open_sink

        options |= {"upsert": upsert, "new_fields": new_fields, "rows_per_file": rows_per_file}
        sink = functools.partial(
            open_sink, path, format, partition_by, overwrite, append=append, **options
        )
        sink()  # to refuse bad arguments now
        keys = [partition_by] if isinstance(partition_by, str) else partition_by or []
        dataset = apply(Step(reads=(field_names(keys),)), self) if keys else typed(self)
        return Write(dataset, sink, functools.partial(open_output, path, format, options))

    if not TYPE_CHECKING:  # or a type checker would allow any name

        def __getattr__(self, name: str) -> Any:
            if ours := equivalent_of(name):
                raise AttributeError(f"A Dataset has no {name}. Write {ours}.")
            return super().__getattribute__(name)

    def __repr__(self) -> str:
        schema = self._node.schema
        fields = "fields not yet known" if schema is None else ", ".join(schema.names)
        return f"Dataset({printable(fields)})"

    def _repr_mimebundle_(self, **wanted: object) -> dict[str, str]:
        """IPython's preview. Unlike `repr`, it reads the first records where that is cheap."""
        from mrcore.inspect.peek import preview

        seen = preview(self._node, Engine.current()._run_on)
        return {"text/plain": seen.text(), "text/html": seen.html()}

    def _repr_html_(self) -> str:
        return self._repr_mimebundle_()["text/html"]

    def __reduce__(self) -> Any:
        raise TypeError("a task cannot hold a Dataset, so collect it first or join with it")

    def __fingerprint__(self) -> Node:
        return self._node

    def __deepcopy__(self, memo: object) -> Dataset:
        return self

    def _each_record(self, verb: str, fn: Any, types: Types | None) -> Dataset:
        from mrcore.job.functions import each_record

        schema = as_schema({} if types is None else types)
        run = functools.partial(each_record, fn, schema, verb == "flat_map")
        declares, facts = tuple(schema.names), _facts_of(verb, fn)
        return apply(Function(run, by_record=True, shared=True, declares=declares, **facts), self)

    def _computed(self) -> Output:
        node = self._node
        if not isinstance(node, Stored):
            node = Engine.current().run(self).outputs[0]._node
        assert isinstance(node, Stored)
        return node.output

    def _goal(self) -> Goal:
        return Goal(self._node)

    def _result(self, output: Output) -> Dataset:
        return Dataset(Stored(output))


@dataclass(frozen=True, eq=False, repr=False)  # its fields may hold credentials
class Write:
    """A dataset and where it is to be written. Its output in a `Run` reads back what was."""

    _dataset: Dataset
    _sink: Callable[[], Sink]
    _source: Callable[[], Source]
    _load: Load | None = None

    @property
    def repeatable(self) -> bool:
        """False if writing twice may add the records twice: for an append, or a user's sink."""
        return getattr(self._sink(), "_repeatable", False)

    def read_back(self) -> Dataset:
        """What is at the place now."""
        return scan(self._source())

    def yet_to_add(self, step: str) -> Write | None:
        """What a workflow's step of this name is to write. None if its output has it all.

        An append gets only the inputs that the step has not added. Other writes stay as they are.
        """
        from mrcore.api.loads import load_of

        if (load := load_of(step, self._dataset._node, self._sink())) is None:
            return self
        return dataclasses.replace(self, _load=load) if load.has_news else None

    @property
    def adds_only_files(self) -> bool:
        """Whether all that a write from `yet_to_add` adds is known by the names of files."""
        return self._load is not None and self._load.known_by_files

    def inputs_digest(self) -> str:
        """Text that changes with the inputs, and never with the code, a library or a time zone."""
        from mrcore.api.loads import inputs_digest

        return inputs_digest([self._dataset._node])

    def _goal(self) -> Goal:
        node, sink = self._dataset._node, self._sink()
        if isinstance(sink, CheckedSink):
            from mrcore.api.loads import planned

            node = planned(node, sink, self._load)
        return Goal(node, sink)

    def _result(self, output: Output) -> Dataset:
        return Dataset(ReadBack(self._source, sources={new_token(): output.size}))

    def __fingerprint__(self) -> Source:
        return self._source()  # what is there now, which something else may have written since


def _one_by_one(verb: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments, unless some were given together, as data frames take them."""
    for given in arguments:
        if isinstance(given, Iterable) and not isinstance(given, str | Expression | Dataset):
            example = f"{verb}(*names)"
            if isinstance(given, list | tuple) and 0 < len(given) < 6:
                example = f"{verb}({', '.join(map(repr, given))}) or {example}"
            raise TypeError(f"{verb} takes the names one by one. Write {example}.")
    return arguments


def _facts_of(verb: str, fn: Any) -> dict[str, Any]:
    """What the planner must know of a step that calls the user's function."""
    if not callable(fn):
        raise TypeError(f"{verb} takes a function, not {fn!r}.")
    name = f"{verb}({getattr(fn, '__name__', type(fn).__name__)})"
    return {"name": name, "reads": (None,), "python": True, "infer": False}


def scan(source: Source) -> Dataset:
    return Dataset(scan_of(source))


def apply(step: Step, *datasets: Dataset) -> Dataset:
    """A step over datasets. It raises if it reads a field that they are known not to have.

    A source may have fields that it does not declare, and only reading it can tell. That is left
    to the run, unless the name is so near a declared one that it is likely to be misspelt.
    """
    inputs = nodes_of(datasets)
    if not (step.by_record or step.keeps_python):
        inputs = tuple(_typed(node, step.needs(None, at)) for at, node in enumerate(inputs))
    node = Map(step, inputs=inputs)
    if node.schema is None and any(
        child.schema is not None and near_miss(name, child.schema.names)
        for child, name in node.undeclared_reads()
    ):
        Engine.current()._infer_schema(node)
    return Dataset(node)


def typed(dataset: Dataset) -> Dataset:
    """The records with any of Python's own values turned into typed columns."""
    return Dataset(_typed(dataset._node, None))


def _typed(node: Node, used: Fields) -> Node:
    if not node.from_python or (node.schema is not None and not has_objects(node.schema)):
        return node
    return Map(Typed(used, node.declared), inputs=(node,))


def cached(*datasets: Dataset) -> list[Dataset]:
    """`cache` for several datasets: the first run that needs any computes them all."""
    nodes, kept = nodes_of(datasets), list[Stored]()
    return [Dataset(Cache(index, kept, inputs=nodes)) for index in range(len(nodes))]


def nodes_of(datasets: Iterable[Dataset]) -> tuple[Node, ...]:
    datasets = list(datasets)
    for dataset in datasets:
        if not isinstance(dataset, Dataset):
            kind = type(dataset).__name__
            raise TypeError(f"A {kind} is not a Dataset. {how_to_load(dataset)}")
    return tuple(dataset._node for dataset in datasets)


def field_names(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """One name, several, or none, as a tuple."""
    if names is None:
        return ()
    listed = names if isinstance(names, list | tuple) else (names,)
    for name in listed:
        if isinstance(name, Dataset):
            example = catalog_hint("pattern of two inputs") or "pattern"
            raise TypeError(
                "Give the name of a field, not a Dataset. A pattern gets its datasets when it is "
                f"called, as in {example}(left, right)."
            )
        for plain in (name.fields or ()) if isinstance(name, Expression) else ():
            if repr(name) == f"field({plain!r})":
                raise TypeError(f"Give the name of a field: write {plain!r}, not {name!r}.")
        if not isinstance(name, str):
            raise TypeError(
                f"Give the name of a field, not {name!r}. Derive values with `with_fields`."
            )
    return tuple(listed)
