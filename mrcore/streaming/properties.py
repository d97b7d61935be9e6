"""A job's Hadoop properties: those that we follow, those that do not matter, and the refused."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Mapping
from typing import Any

from mrcore.streaming.keyfields import KeyFields, KeySpec, parse_specs
from mrcore.streaming.lines import Cut

REDUCES = "mapreduce.job.reduces"
PARTITIONER = "mapreduce.job.partitioner.class"
_COMPARATOR = "mapreduce.job.output.key.comparator.class"
_PARTITION_BY = "mapreduce.partition.keypartitioner.options"
_SORT_BY = "mapreduce.partition.keycomparator.options"
_KEY_SEPARATOR = "mapreduce.map.output.key.field.separator"
_OUTPUT_SEPARATOR = "mapreduce.output.textoutputformat.separator"
_TIMEOUT = "mapreduce.task.timeout"

_OLD_NAMES = {
    REDUCES: "mapred.reduce.tasks",
    PARTITIONER: "mapred.partitioner.class",
    _COMPARATOR: "mapred.output.key.comparator.class",
    _PARTITION_BY: "mapred.text.key.partitioner.options",
    _SORT_BY: "mapred.text.key.comparator.options",
    _KEY_SEPARATOR: "map.output.key.field.separator",
    _OUTPUT_SEPARATOR: "mapred.textoutputformat.separator",
    _TIMEOUT: "mapred.task.timeout",
    "mapreduce.job.name": "mapred.job.name",
    "mapreduce.map.input.file": "map.input.file",
    "mapreduce.task.partition": "mapred.task.partition",
    "mapreduce.task.ismap": "mapred.task.is.map",
}
_NEW_NAMES = {old: new for new, old in _OLD_NAMES.items()}

# Hadoop acts on these. One that we do not follow is refused, unless it is harmless.
_HADOOPS_OWN = re.compile(
    r"(mapred|mapreduce|stream|map\.output|textinputformat|aggregate|aggregator|key\.value)\..*"
    r"|fs\.default(FS|\.name)"
)
# Names, places in a queue, and the tuning of memory, the shuffle and the JVM.
_HARMLESS = re.compile(
    r"mapred(uce)?\.(job\.(name|queue\.?name|priority|tags|maps|acl-.*|(map|reduce)\.capacity)"
    r"|map\.tasks|framework\.name|compress\.map\.output|map\.output\.compress.*"
    r"|.*\b(memory|java\.opts|vcores|speculative|jvm|slowstart|shuffle|io\.sort|sort\.spill"
    r"|log\.level|running|ubertask)\b.*)"
)


class Properties:
    """What the properties mean for each phase. Making it checks them all."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given: dict[str, str] = {}
        for spelt, value in given.items():
            name = _NEW_NAMES.get(spelt, spelt)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            if self._given.setdefault(name, text) != text:
                raise ValueError(f"{name} is given twice, as {self._given[name]!r} and {text!r}.")
        self._unread = dict(self._given)

        self.reducers = self._number(REDUCES, default=1, least=0)
        self._given[REDUCES] = str(self.reducers)
        self.timeout = self._number(_TIMEOUT, default=600_000, least=0) / 1000 or None
        self.exit_matters = self._take("stream.non.zero.exit.is.failure", "").lower() != "false"
        self.map_cut = self._cut("map", 1)
        self.reducer_separator = self._separator("stream.reduce.input.field.separator")
        self.reduce_cut = self._cut("reduce", 1)
        # A combiner writes what a reducer does, but must give back the mapper's whole key.
        alike = self.reduce_cut.separator == self.map_cut.separator
        self.combine_cut = self._cut("reduce", self.map_cut.fields if alike else 1)
        self.output_separator = os.fsencode(self._take(_OUTPUT_SEPARATOR, "\t"))

        self.comparator = self._key_fields(_COMPARATOR, _SORT_BY, "Comparator", "Text$Comparator")
        self.partitioner = self._key_fields(
            PARTITIONER, _PARTITION_BY, "Partitioner", "HashPartitioner"
        )
        leading = self._number("num.key.fields.for.partition", default=0, least=0)
        if self.partitioner and leading:
            self.partitioner = KeyFields([KeySpec(last_field=leading)], self.partitioner.separator)

        for name in self._unread:
            if _HADOOPS_OWN.fullmatch(name) and not _HARMLESS.fullmatch(name):
                raise ValueError(
                    f"The property {name} is not supported, and could change the result."
                )

    def environment(self, task: Mapping[str, Any]) -> dict[str, str]:
        """The job's and a task's properties as variables, under their old names too."""
        properties = {**self._given, **task}
        properties |= {_OLD_NAMES[n]: value for n, value in properties.items() if n in _OLD_NAMES}
        return {re.sub("[^A-Za-z0-9]", "_", n): str(value) for n, value in properties.items()}

    def _take(self, name: str, default: str) -> str:
        self._unread.pop(name, None)
        return self._given.get(name, default)

    def _number(self, name: str, default: int, least: int) -> int:
        text = self._take(name, str(default)).strip()
        if not re.fullmatch("[0-9]{1,15}", text) or int(text) < least:
            raise ValueError(f"{name} must be a whole number of at least {least}, not {text!r}.")
        return int(text)

    def _separator(self, name: str) -> bytes:
        if not (separator := os.fsencode(self._take(name, "\t"))):
            raise ValueError(f"{name} cannot be empty.")
        if separator == rb"\t":
            _warn(f"{name} is a backslash and a t, as in Hadoop. For a tab, leave it out.")
        return separator

    def _cut(self, phase: str, fields: int) -> Cut:
        separator = self._separator(f"stream.{phase}.output.field.separator")
        return Cut(separator, self._number(f"stream.num.{phase}.output.key.fields", fields, 1))

    def _key_fields(self, name: str, options: str, role: str, usual: str) -> KeyFields | None:
        """None if the job uses Hadoop's usual class, which takes the key whole."""
        chosen, wanted = self._take(name, usual).strip(), f"KeyFieldBased{role}"
        try:
            specs = parse_specs(self._take(options, ""))
        except ValueError as error:
            raise ValueError(f"{options}: {error}") from None
        separator = self._separator(_KEY_SEPARATOR)
        short = re.sub(r"^org\.apache\.hadoop\.([a-z]+\.)+", "", chosen)
        if short not in (usual, wanted):
            raise ValueError(f"The {role.lower()} {chosen} is not supported. Only {wanted} is.")
        if short == usual and specs:
            _warn(f"{options} has no effect, as in Hadoop, unless the {role.lower()} is {wanted}.")
        return KeyFields(specs, separator) if short == wanted else None


def _warn(message: str) -> None:
    logging.getLogger("mrcore").warning(message)
