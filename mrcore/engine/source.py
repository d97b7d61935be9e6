"""The input format protocol: where records come from."""

from __future__ import annotations

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import pyarrow as pa

from mrcore.arrays.objects import has_objects
from mrcore.errors import InputError
from mrcore.stores.storage import Location, Stat


@dataclass(frozen=True)
class Combined:
    """A split made of small ones, which one task reads in order. A filter may skip any of them."""

    members: tuple[Any, ...]

    def __str__(self) -> str:
        more = len(self.members) - 1
        return f"{self.members[0]} and {more} more" if more else str(self.members[0])


class InputFile(Protocol):
    """A file that a built-in source reads, as it was when the plan was built."""

    @property
    def location(self) -> Location: ...
    @property
    def size(self) -> int: ...
    @property
    def stamp(self) -> str | None: ...
    @property
    def pinned(self) -> bool: ...

    def current_stat(self) -> Stat | None:
        """None if the file is gone."""


class Source(ABC):
    """An input, cut into splits that workers read side by side. Pass one to `mr.read`.

    A subclass needs only `splits` and `read`. It is pickled and sent to the workers, so it holds
    what it takes to open a connection, never the connection.
    """

    schema: pa.Schema | None = None
    """The fields, where they are known without reading everything."""

    size: int = 0
    """About how many bytes there are, which sets the default number of partitions."""

    python: bool = True
    """Whether reading holds the GIL, and so belongs in a worker process."""

    repeatable: bool = True
    """False if reading counts or logs, so that the planner reads each split exactly once."""

    layout: Mapping[str, Any] | None = None
    """How the records were bucketed when written. Then split i is bucket i."""

    _listed_input: Any = None
    """What the sinks of a plan are told of this source before they commit."""

    _built_in: ClassVar[bool] = False
    """Whether the source runs none of the user's code, so that a preview may read it unasked."""

    @property
    def _input_files(self) -> Sequence[InputFile]:
        """The files that must not change during a run, and that every worker must see."""
        return ()

    @property
    def _estimated_records(self) -> int:
        """About how many records there are, which tells the planner what to compute first."""
        return -(-self.size // 64)

    @property
    def _shareable(self) -> bool:
        """Whether several tasks may read one split, to share its records."""
        return self._built_in and self.layout is None

    @property
    def _from_python(self) -> bool:
        """Whether batches may hold Python's own values, as they do if `read` yields dicts."""
        return has_objects(self.schema) if self.schema else not self._built_in

    @abstractmethod
    def splits(self, size: int) -> Sequence[Any]:
        """Picklable descriptions of the pieces of the input, in order, of about `size` bytes."""

    @abstractmethod
    def read(self, split: Any, fields: Sequence[str] | None) -> Iterable[Any]:
        """The record reader: the Arrow batches of one split, or its records as dicts.

        `fields` are those that the job uses, or None for all. Others may be returned and are
        dropped. With no fields at all, only the length of each batch matters.
        """

    @property
    def settled(self) -> bool:
        """Whether `schema` has every field. If not, a job that needs more runs `survey` first."""
        return self.schema is not None

    def survey(self, split: Any) -> Any:
        """What one split shows about the fields. Runs on the workers."""
        batches = itertools.takewhile(lambda b: not isinstance(b, Mapping), self.read(split, None))
        return list(dict.fromkeys(batch.schema for batch in batches))  # dicts need no schema

    def settle(self, findings: Sequence[Any]) -> Source:
        """A settled copy of this source, given what `survey` found in each split, in order."""

        settled = copy.copy(self)
        schemas = [schema for found in findings for schema in found] or [pa.schema([])]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        object.__setattr__(settled, "schema", schema)  # it may be a frozen dataclass
        return settled

    def _doubts(self) -> Mapping[str, InputError]:
        """The fields whose inferred type is probably not the one meant, each with the reason."""
        return {}

    def constants(self, split: Any) -> pa.RecordBatch | None:
        """One record of the fields that have one value in all the split, so filters can skip it."""
        return None

    def value_ranges(self, split: Any, fields: Sequence[str]) -> Mapping[str, Any]:
        """Bounds on these fields in one split, as `{name: (least, greatest)}`, so filters skip it.

        A pair may be an Arrow array. No value lies outside it, other than null and NaN. Leave out
        the fields of which nothing is known.
        """
        return {}

    def preferred_hosts(self, splits: Sequence[Any]) -> Sequence[Sequence[str]]:
        """For each split, the names or addresses of the hosts that hold it, the best first.

        Dask and Spark are asked to read it there. The driver asks about all the splits at once.
        """
        return [()] * len(splits)

    def for_fields(self, fields: frozenset[str]) -> Source:
        """A copy whose `survey` and `settle` infer only these fields, for a job that uses no more.

        The default is the source itself, which infers all of them.
        """
        return self

    def narrowed(self, split: Any) -> Source:
        """What is sent with one split: the source, less whatever only other splits need."""
        return self

    def _records_digest(self) -> str | None:
        """A digest of records that are at hand, which is too costly to be their `version`."""
        return None

    def version(self) -> str | None:
        """Text that changes whenever the records do. With None, a workflow always reads again."""
        return None

    def __str__(self) -> str:
        return type(self).__name__
