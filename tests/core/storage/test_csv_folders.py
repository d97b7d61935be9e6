"""A folder of CSV parts gives back what was written, and what cannot work is explained."""

from datetime import datetime

import pytest

import mrcore as mr

AT = datetime(2024, 1, 31, 10)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "records",
    [
        [{"a": None}, {"a": None}],
        [{"a": 1, "b": "x"}, {"a": None, "b": None}],
        [{"tags": ["a,b", None, ""], "by": {"at": AT, "ids": [1]}}, {"tags": [], "by": None}],
        [{" a": 1, "": 2, "b\r\nc": 3}, {" a": 4, "": 5, "b\r\nc": 6}],
        [{"sep=;": "sep=;"}, {"sep=;": "x"}],
        [{"a": 1, "b": 2}, {"b": 3, "a": 4}],
    ],
)
def test_records_come_back(tmp_path, records, header):
    with mr.Engine(backend="inline"):
        numbers = mr.from_records([{"n": 0}, {"n": 1}], splits=2)
        numbers.map(lambda at: records[at["n"]]).write(tmp_path / "out", "csv", header=header)
        assert mr.read(tmp_path / "out").collect() == records


@pytest.mark.parametrize("options", [{"header": "no"}, {"escape_formulas": "no"}, {"delimiter": 9}])
def test_an_option_of_the_wrong_type_is_refused(tmp_path, options):
    with pytest.raises(TypeError, match=next(iter(options))):
        mr.from_records([{"a": 1}]).write(tmp_path / "out.csv", **options)


def test_input_of_no_known_format_is_explained(tmp_path):
    (tmp_path / "a.xlsx").touch()
    with pytest.raises(mr.InputError, match="save it as CSV"):
        mr.read(tmp_path / "a.xlsx")
    with pytest.raises(mr.InputError, match=r"^standard input.*format="):
        mr.read("-")
