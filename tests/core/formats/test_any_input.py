"""Whatever a file holds, it gives a clear error or one answer at every split and block size."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrcore.errors import InputError
from tests.core.formats.reading import read
from tests.support import comparable

VALUES = ["1", "1.5", "1,5", "1,234", "007", "1e3", "x", "true", "2024-01-02", "13/1/2024", ""]
JSON = ["1", "1.5", '"x"', '"\\""', "null", "[]", "[1]", '{"b":2}', str(2**53 + 1), str(2**70)]
DAMAGE = st.sampled_from([b"", *(bytes([byte]) for byte in b'"\r\n,;\\ {}[]<>&\0\xff')])


def document(top, row, values, between, bottom):
    rows = st.lists(st.tuples(*[st.sampled_from(values)] * 2).map(row.__mod__), max_size=5)
    return rows.map(lambda rows: (top + between.join(rows) + bottom).encode())


@pytest.mark.parametrize(
    ("name", "documents", "options"),
    [
        ("a.csv", document("a,b\n", '"%s",%s', VALUES, "\r\n", "\n"), {}),
        ("a.jsonl", document("", '{"a":%s,"b":%s}', JSON, "\n", ""), {}),
        ("a.json", document("[", '{"a":%s,\n"b":%s}', JSON, ",", "]"), {}),
        ("a.xml", document("<t>", '<r a="%s"><b>%s</b></r>', VALUES, "\n", "</t>"), {"row": "r"}),
    ],
    ids=["csv", "jsonl", "json", "xml"],
)
@given(data=st.data(), size=st.integers(1, 30), types=st.sampled_from([{}, {"a": int}, {"b": str}]))
def test_damaged_input_gives_one_answer(folder, name, documents, options, data, size, types):
    content = bytearray(data.draw(documents))
    for _ in range(data.draw(st.integers(0, 2))):
        at = data.draw(st.integers(4 if name == "a.csv" else 0, len(content)))
        content[at : at + data.draw(st.integers(0, 1))] = data.draw(DAMAGE)

    def outcome(size):
        sizes = {"split": size, "block": size}
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr("mrcore.formats.csv.header.SAMPLE_BYTES", 4)
                found = read(
                    folder / name, bytes(content), types=types, on_error="skip", **sizes, **options
                )
        except InputError:
            return "refused"
        return comparable(found.records), found.schema, found.counters

    assert outcome(size) == outcome(1 << 20)
