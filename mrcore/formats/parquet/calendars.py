"""Old dates in the files of Spark 2, or of a later Spark in its LEGACY mode.

Those count the days before 15 October 1582 in the Julian calendar. Arrow and Python use the
Gregorian calendar for all time, and would show such a date up to ten days from the one written.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mrcore.arrays.batches import Batch, batch_of, columns_of, filled
from mrcore.errors import InputError
from mrcore.formats.files.splits import File

_FIRST_GREGORIAN_DAY = -141_427
_FIRST_DAY_OF_1900 = -25_567
_TICKS_A_DAY = {"ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


@dataclass(frozen=True)
class JulianDates:
    """Which values of one file count their days in the Julian calendar."""

    file: File
    dates_and_instants: bool
    int96: bool
    zone: str | None

    @classmethod
    def of(cls, file: File, footer: pq.FileMetaData) -> JulianDates | None:
        marks = footer.metadata or {}
        if (version := marks.get(b"org.apache.spark.version")) is None:
            return None
        dates = version[:2] in (b"1.", b"2.") or b"org.apache.spark.legacyDateTime" in marks
        int96 = version[:2] in (b"1.", b"2.") or version.startswith(b"3.0.")
        int96 = int96 or b"org.apache.spark.legacyINT96" in marks
        int96 = int96 and any(column.physical_type == "INT96" for column in footer.schema)
        zone = marks.get(b"org.apache.spark.timeZone", b"").decode() or None
        return cls(file, dates, int96, zone) if dates or int96 else None

    def as_written(self, batch: Batch) -> Batch:
        columns = {name: self._column(column, name) for name, column in columns_of(batch).items()}
        return batch_of(columns, len(batch))

    def _column(self, column: pa.Array, name: str) -> pa.Array:
        kind = column.type
        if pa.types.is_nested(kind):
            return self._nested(column, name)
        if pa.types.is_date32(kind) and self.dates_and_instants:
            days = column.view(pa.int32())
            return pc.subtract(days, pa.array(_days_apart(filled(days)), pa.int32())).view(kind)
        # A time with no zone is INT96, or else a TIMESTAMP_NTZ, which is never Julian.
        if not pa.types.is_timestamp(kind):
            return column
        if not (self.dates_and_instants if kind.tz else self.int96):
            return column
        ticks, ticks_a_day = column.view(pa.int64()), _TICKS_A_DAY[kind.unit]
        days = filled(ticks) // ticks_a_day
        if self.zone not in ("UTC", "Etc/UTC", "GMT", "Z") and (days < _FIRST_DAY_OF_1900).any():
            cause = (
                f"field {name!r} has times before 1900 in Spark's legacy calendar, which only "
                "Java's old time zones can convert"
            )
            advice = "Leave the field out, or have Spark write it in the rebase mode CORRECTED."
            raise InputError(str(self.file), cause, advice=advice)
        return pc.subtract(ticks, pa.array(_days_apart(days) * ticks_a_day)).view(kind)

    def _nested(self, column: pa.Array, name: str) -> pa.Array:
        kind = column.type
        if column.offset:  # so that the children and the buffers begin at the same row
            column = pa.concat_arrays([column])
        if pa.types.is_struct(kind):
            children = [column.field(index) for index in range(kind.num_fields)]
        else:
            children = [column.values]
        children = [self._column(child, name) for child in children]
        buffers = column.buffers()[: kind.num_buffers]
        return pa.Array.from_buffers(kind, len(column), buffers, children=children)


def _days_apart(days: np.ndarray) -> np.ndarray:
    """How far the Gregorian calendar is ahead of the Julian, on the days that Spark counts so.

    >>> _days_apart(np.array([-719_164, -141_428, -141_427])).tolist()
    [-2, 10, 0]
    """
    since_march_of_year_0 = days.astype(np.int64) + 719_470
    years = (4 * since_march_of_year_0 + 3) // 1461
    return np.where(days < _FIRST_GREGORIAN_DAY, years // 100 - years // 400 - 2, 0)
