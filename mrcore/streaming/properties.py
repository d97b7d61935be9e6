"""A job's Hadoop properties: those that we follow, those that do not matter, and the refused."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from mrcore.stores.hadoop_settings import saved_settings
from mrcore.streaming.inputs import InputFormat
from mrcore.streaming.keyfields import KeyFields, KeySpec, parse_specs
from mrcore.streaming.lines import Cut

_REDUCES = "mapreduce.job.reduces"
_PARTITIONER = "mapreduce.job.partitioner.class"
_COMPARATOR = "mapreduce.job.output.key.comparator.class"
_PARTITION_BY = "mapreduce.partition.keypartitioner.options"
_SORT_BY = "mapreduce.partition.keycomparator.options"
_KEY_SEPARATOR = "mapreduce.map.output.key.field.separator"
_OUTPUT_SEPARATOR = "mapreduce.output.textoutputformat.separator"
_TIMEOUT = "mapreduce.task.timeout"
_KEY_CLASSES = ("mapreduce.map.output.key.class", "mapreduce.job.output.key.class")
_VALUE_CLASSES = ("mapreduce.map.output.value.class", "mapreduce.job.output.value.class")

_INPUT_FORMAT = "mapred.input.format.class"
_DELIMITER = "textinputformat.record.delimiter"
_INPUT_SEPARATOR = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
_LINES_PER_MAP = "mapreduce.input.lineinputformat.linespermap"
_LEAST_SPLIT = "mapreduce.input.fileinputformat.split.minsize"
_MOST_SPLIT = "mapreduce.input.fileinputformat.split.maxsize"
_IGNORE_KEY = "stream.map.input.ignoreKey"
_FOR_READING = (_INPUT_FORMAT, _DELIMITER, _LEAST_SPLIT, _MOST_SPLIT, _IGNORE_KEY)
_INPUT_FORMATS = ("TextInputFormat", "KeyValueTextInputFormat", "NLineInputFormat")

_OLD_NAMES = {
    _REDUCES: "mapred.reduce.tasks",
    _PARTITIONER: "mapred.partitioner.class",
    _COMPARATOR: "mapred.output.key.comparator.class",
    _PARTITION_BY: "mapred.text.key.partitioner.options",
    _SORT_BY: "mapred.text.key.comparator.options",
    _KEY_SEPARATOR: "map.output.key.field.separator",
    _OUTPUT_SEPARATOR: "mapred.textoutputformat.separator",
    _TIMEOUT: "mapred.task.timeout",
    _KEY_CLASSES[0]: "mapred.mapoutput.key.class",
    _KEY_CLASSES[1]: "mapred.output.key.class",
    _VALUE_CLASSES[0]: "mapred.mapoutput.value.class",
    _VALUE_CLASSES[1]: "mapred.output.value.class",
    _INPUT_SEPARATOR: "key.value.separator.in.input.line",
    _LINES_PER_MAP: "mapred.line.input.format.linespermap",
    _LEAST_SPLIT: "mapred.min.split.size",
    _MOST_SPLIT: "mapred.max.split.size",
    "mapreduce.job.id": "mapred.job.id",
    "mapreduce.job.maps": "mapred.map.tasks",
    "mapreduce.job.name": "mapred.job.name",
    "mapreduce.map.input.file": "map.input.file",
    "mapreduce.map.input.start": "map.input.start",
    "mapreduce.map.input.length": "map.input.length",
    "mapreduce.task.id": "mapred.tip.id",
    "mapreduce.task.attempt.id": "mapred.task.id",
    "mapreduce.task.partition": "mapred.task.partition",
    "mapreduce.task.ismap": "mapred.task.is.map",
}
_NEW_NAMES = {old: new for new, old in _OLD_NAMES.items()}

# Hadoop acts on these properties. Any that we do not follow is refused, unless harmless.
_HADOOPS_OWN = re.compile(
    r"(mapred|mapreduce|stream|map\.output|textinputformat|aggregate|aggregator|key\.value)\..*"
    r"|fs\.default(FS|\.name)"
)
# Names, places in a queue, and the tuning of memory, the shuffle and the JVM.
_HARMLESS = re.compile(
    r"mapred(uce)?\.(job\.(name|queue\.?name|priority|tags|acl-.*|(map|reduce)\.capacity)"
    r"|framework\.name|compress\.map\.output|map\.output\.compress.*"
    r"|input\.(fileinputformat\.input\.)?dir\.recursive"
    r"|.*\b(memory|java\.opts|vcores|speculative|jvm|slowstart|shuffle|io\.sort|sort\.spill"
    r"|log\.level|running|ubertask)\b.*)"
)


def with_saved(given: Mapping[str, str], files: Iterable[str]) -> dict[str, str]:
    """The given properties, and those of Hadoop's XML files that are not given by either name."""
    names = {_NEW_NAMES.get(name, name) for name in given}
    saved = saved_settings(given, files)
    kept = {name: saved[name] for name in saved if _NEW_NAMES.get(name, name) not in names}
    return {**kept, **given}


class Properties:
    """What the properties mean for each phase. The constructor checks them all."""

    def __init__(
        self, given: Mapping[str, Any], reducers: Any = None, partitioner: str | None = None
    ) -> None:
        """`reducers` and `partitioner` have flags of their own, which win over a property."""
        given = dict(given)
        for name, value in (_REDUCES, reducers), (_PARTITIONER, partitioner):
            if value is not None:
                given.pop(_OLD_NAMES[name], None)
                given[name] = value
        self._given: dict[str, str] = {}
        for given_name, value in given.items():
            name = _NEW_NAMES.get(given_name, given_name)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            if self._given.setdefault(name, text) != text:
                raise ValueError(f"{name} is given twice, as {self._given[name]!r} and {text!r}.")
        self._unread = dict(self._given)

        self.reducers = self._number(_REDUCES, default=1, least=0)
        self._given[_REDUCES] = str(self.reducers)
        self.timeout = self._number(_TIMEOUT, default=600_000, least=0) / 1000 or None
        self.exit_matters = self._take("stream.non.zero.exit.is.failure", "").lower() != "false"
        self._read_input_properties()
        self.map_cut = self._cut("map", 1)
        self.reducer_separator = self._separator("stream.reduce.input.field.separator")
        self.reduce_cut = self._cut("reduce", 1)
        # A combiner writes what a reducer does, but must give back the mapper's whole key.
        alike = self.reduce_cut.separator == self.map_cut.separator
        self.combine_cut = self._cut("reduce", self.map_cut.fields if alike else 1)
        self.output_separator = os.fsencode(self._take(_OUTPUT_SEPARATOR, "\t"))

        for name in (*_KEY_CLASSES, *_VALUE_CLASSES):
            self._class(name, "Text")
        self.keys_are_text = any(name in self._given for name in _KEY_CLASSES)
        """Whether the job declares Text keys. A program's keys are text in any case."""

        self.comparator = self._key_fields(_COMPARATOR, _SORT_BY, "Comparator", "Text$Comparator")
        self.partitioner = self._key_fields(
            _PARTITIONER, _PARTITION_BY, "Partitioner", "HashPartitioner"
        )
        leading = self._number("num.key.fields.for.partition", default=0, least=0)
        if self.partitioner and leading:
            self.partitioner = KeyFields([KeySpec(last_field=leading)], self.partitioner.separator)

        for name in self._unread:
            if _HADOOPS_OWN.fullmatch(name) and not _HARMLESS.fullmatch(name):
                raise ValueError(
                    f"The property {name} is not supported, and could change the result."
                )

    def _read_input_properties(self) -> None:
        self.for_reading = [name for name in _FOR_READING if name in self._given]
        """The given properties that matter only if the job reads files itself."""
        format = self._class(_INPUT_FORMAT, *_INPUT_FORMATS)
        plain = format == "TextInputFormat"
        separator = self._separator(_INPUT_SEPARATOR)[:1]  # Hadoop uses only the first character
        lines_per_map = self._number(_LINES_PER_MAP, default=1, least=1)
        delimiter = self._separator(_DELIMITER) if _DELIMITER in self._given else None
        if delimiter and not plain:
            _warn(f"{_DELIMITER} has no effect with {format}, as in Hadoop.")
        self.input = InputFormat(
            cut=Cut(separator, 1) if format == "KeyValueTextInputFormat" else None,
            lines_per_map=lines_per_map if format == "NLineInputFormat" else None,
            delimiter=delimiter if plain else None,
            maps=self._number("mapreduce.job.maps", default=0, least=0) or None,
            least_split=self._number(_LEAST_SPLIT, default=0, least=0),
            most_split=self._number(_MOST_SPLIT, default=0, least=0) or None,
        )
        self.mapper_gets_key = self._take(_IGNORE_KEY, str(plain)).strip().lower() == "false"
        self.mapper_separator = self._separator("stream.map.input.field.separator")

    def with_those_of(self, task: Mapping[str, Any]) -> dict[str, str]:
        """The job's and a task's properties, under their old names too."""
        properties = {name: str(value) for name, value in {**self._given, **task}.items()}
        old = {_OLD_NAMES[name]: value for name, value in properties.items() if name in _OLD_NAMES}
        return properties | old

    def _take(self, name: str, default: str) -> str:
        self._unread.pop(name, None)
        return self._given.get(name, default)

    def _number(self, name: str, default: int, least: int) -> int:
        text = self._take(name, str(default)).strip()
        if not re.fullmatch("[0-9]{1,19}", text) or int(text) < least:
            raise ValueError(f"{name} must be a whole number of at least {least}, not {text!r}.")
        return int(text)

    def _separator(self, name: str) -> bytes:
        if not (separator := os.fsencode(self._take(name, "\t"))):
            raise ValueError(f"{name} cannot be empty.")
        if escape := re.search(rb"\\([tnr])", separator):
            letter = escape[1].decode()
            _warn(
                f"{name} has a backslash and the letter {letter}, as in Hadoop. For the control "
                f"character, write $'\\{letter}' in a shell."
            )
        return separator

    def _class(self, name: str, *known: str) -> str:
        """The Java class that a property names, without its package. By default, the first."""
        chosen = self._take(name, known[0]).strip()
        short = re.sub(r"^org\.apache\.hadoop\.([a-z]+\.)+", "", chosen)
        if short not in known:
            raise ValueError(f"{chosen} is not supported as {name}. Use {' or '.join(known)}.")
        return short

    def _cut(self, phase: str, fields: int) -> Cut:
        separator = self._separator(f"stream.{phase}.output.field.separator")
        return Cut(separator, self._number(f"stream.num.{phase}.output.key.fields", fields, 1))

    def _key_fields(self, name: str, options: str, role: str, usual: str) -> KeyFields | None:
        """None if the job uses Hadoop's usual class, which takes the key whole."""
        wanted = f"KeyFieldBased{role}"
        chosen = self._class(name, usual, wanted)
        try:
            specs = parse_specs(self._take(options, ""))
        except ValueError as error:
            raise ValueError(f"{options}: {error}") from None
        separator = self._separator(_KEY_SEPARATOR)
        if chosen == usual and specs:
            _warn(f"{options} has no effect, as in Hadoop, unless the {role.lower()} is {wanted}.")
        return KeyFields(specs, separator) if chosen == wanted else None


def _warn(message: str) -> None:
    logging.getLogger("mrcore").warning(message)
