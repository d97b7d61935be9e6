"""`partition_by`: the records of each value, and a safe `name=value` folder to put them in."""

from __future__ import annotations

import hashlib
import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, gathered, without
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.numbering import number_keys
from mrcore.arrays.loops import loops
from mrcore.arrays.values.keys import with_one_zero
from mrcore.engine.attempt import current
from mrcore.engine.shuffle.files import Segment, spill
from mrcore.errors import Error, no_such_field
from mrcore.formats.files.manifest import NULL_FOLDER
from mrcore.formats.formatting import as_partition_text

Values = tuple[str | None, ...]

MAX_FOLDERS = 100_000
MAX_NAME = 200
"""Bytes in a folder's name. File systems stop at 255."""


def check_keys(schema: pa.Schema, keys: Sequence[str]) -> None:
    if not keys or not schema.names:  # with no records, there may be no known fields
        return
    for key in keys:
        if key not in schema.names:
            raise no_such_field(key, schema.names)
        kind = schema.field(key).type
        if pa.types.is_nested(kind) or pa.types.is_time(kind) or pa.types.is_duration(kind):
            way = "Explode it first." if pa.types.is_list(kind) else "Derive a field from it."
            raise Error(f"Field {key!r} is {kind}, which cannot name a folder. {way}")
        if "binary" in str(kind):
            raise Error(f"Field {key!r} is bytes, which cannot name a folder. Cast it to text.")
    if len(keys) == len(schema):
        raise Error("partition_by takes every field, which leaves nothing to put in the files.")


def by_values(batches: Batches, keys: Sequence[str]) -> Iterator[tuple[Values, Batches]]:
    """Each distinct value with all its records, in order, less the key fields.

    What does not fit in memory is spilled, so only one part is ever open.
    """
    spilled: dict[Values, list[Segment]] = defaultdict(list)
    held: dict[Values, Batch] = {}

    def records(values: Values) -> Batches:
        for segment in spilled.get(values, ()):
            yield from segment.read()
        if values in held:
            yield held[values]

    for batch in gathered(batches, min(max(current().memory // 8, 1 << 16), 64 << 20)):
        if held:
            file = spill([piece] for piece in held.values())
            for place, values in enumerate(held):
                spilled[values].append(file.segment(place))
        held = _grouped(batch, keys)
        _check_count(len(spilled.keys() | held.keys()))
    for values in spilled | held:
        yield values, records(values)


def _grouped(batch: Batch, keys: Sequence[str]) -> dict[Values, Batch]:
    texts = batch_of({key: as_partition_text(with_one_zero(batch[key])) for key in keys})
    ids, firsts = number_keys(texts, keys)
    _check_count(len(firsts))
    rows, ends = loops.order_by_group(ids, len(firsts))
    ordered = take(without(batch, keys), rows)
    values = zip(*(column.to_pylist() for column in take(texts, firsts)), strict=True)
    pieces = (ordered[start:stop] for start, stop in itertools.pairwise([0, *ends.tolist()]))
    return dict(zip(values, pieces, strict=True))


def _check_count(folders: int) -> None:
    if folders > MAX_FOLDERS:
        raise Error(
            f"partition_by would make more than {MAX_FOLDERS:,} folders. "
            "Partition by a field with fewer values."
        )


def folder_for(
    keys: Sequence[str], values: Values, also: Callable[[str], bool] | None = None
) -> str:
    """The relative folder of a record. Percent escapes are what other Hive readers decode.

    Spark decodes each escape as a character, not a byte of UTF-8, so only ASCII is escaped, with
    any characters of a value that `also` picks.

    >>> folder_for(["tag", "up", "land"], ("c#", "../x", "d’Ivoire"))
    'tag=c%23/up=..%2Fx/land=d’Ivoire/'
    """
    path = ""
    for key, value in zip(keys, values, strict=True):
        name = _escaped(key)
        if name.startswith(("_", ".")):  # readers would skip it
            name = _percent(name[0]) + name[1:]
        if value == "":  # Spark refuses `name=`, and writes empty text as it does null
            current().note(f"Other programs will read empty text in {key!r} as null.")
        text = _escaped(value, also) if value else NULL_FOLDER
        if value is not None and (value == NULL_FOLDER or value.upper() == "NULL"):
            text = _percent(value[0]) + _escaped(value[1:], also)
        if text.endswith("."):  # Windows would drop it
            text = text[:-1] + "%2E"
        whole = f"{name}={text}".encode()
        if len(whole) > MAX_NAME:
            current().note(f"Long values of {key!r} are cut in folder names; _SUCCESS has them.")
            start = f"{name[:40]}={text}".encode()[: MAX_NAME - 17].decode(errors="ignore")
            whole = f"{start}~{hashlib.sha256(whole).hexdigest()[:16]}".encode()
        path += whole.decode() + "/"
    return path


def folders_for(
    keys: Sequence[str], values: Sequence[Values], folding_disk: bool, present: Mapping[Values, str]
) -> list[str]:
    """The folder of each. Values that macOS or Windows would take for one name are escaped.

    Beyond ASCII, that garbles them for Spark, so it is done only on such a `folding_disk`. The
    values that are `present` keep the folders that they have.
    """

    def tells_apart(character: str) -> bool:
        return character.isupper() if character.isascii() else folding_disk

    def always(character: str) -> bool:
        return character.isalpha() if character.isascii() else folding_disk

    distinct = {*values, *present}
    _check_count(len(distinct))
    paths = dict.fromkeys(distinct, "")
    for level, key in enumerate(keys):
        names = {text: folder_for([key], (text,)) for text in {each[level] for each in distinct}}
        old = {each[level]: path.split("/")[level] + "/" for each, path in present.items()}
        alike = defaultdict(list)
        for text, name in names.items():
            alike[folded(name)].append(text)
        for clash in (texts for texts in alike.values() if len(texts) > 1):
            names |= {text: folder_for([key], (text,), tells_apart) for text in clash}
        taken = {folded(name): name for name in old.values()}
        for text in names.keys() - old.keys():
            if taken.get(folded(names[text]), names[text]) != names[text]:
                names[text] = folder_for([key], (text,), always)
        names |= old
        paths = {each: path + names[each[level]] for each, path in paths.items()}
    return [paths[each] for each in values]


def folded(path: str) -> str:
    """Equal for the paths that some disk takes for one."""
    return unicodedata.normalize("NFKD", path).casefold()


def _escaped(text: str, also: Callable[[str], bool] | None = None) -> str:
    def escapes(character: str) -> bool:
        unsafe = character.isascii() and not character.isalnum() and character not in "-_."
        return unsafe or bool(also and also(character))

    return "".join(_percent(character) if escapes(character) else character for character in text)


def _percent(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
