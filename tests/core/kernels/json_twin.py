"""What the JSON scanner must answer, in plain Python. Only the tests and the fuzzer run it."""

import json
import re

import pyarrow as pa

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[-+.\w]+|\S')
_JSON_KINDS = {"s": r'"[^\\]*"', "i": r"-?\d+", "f": r"-?\d.*", "b": "true|false"}


def json_columns(records, keys, kinds):
    columns = [[] for _ in keys]
    texts = records.view(pa.binary()).to_pylist()
    for record in filter(None, (text.strip(b" \t\r\n") for text in texts)):
        members = _plain_members(record.decode())
        if members is None:
            return None
        for key, kind, column in zip(keys, kinds, columns, strict=True):
            value, *others = [text for name, text in members if name == key] or ["null"]
            if others or not (value == "null" or re.fullmatch(_JSON_KINDS[kind], value)):
                return None
            column.append(None if value == "null" else value.strip('"'))
    return [pa.array(column, pa.string()) for column in columns]


def _plain_members(record):
    """Each key of an object, with its value's first token."""
    try:
        # `int` refuses NaN and Infinity, which are not JSON. `str` takes an integer of any size.
        if not isinstance(json.loads(record, parse_constant=int, parse_int=str), dict):
            return None
    except (ValueError, RecursionError):
        return None
    members, depth, tokens = [], 0, _JSON_TOKEN.findall(record)
    for at, token in enumerate(tokens):
        if token in ("{", "["):
            depth += 1
        elif token in ("}", "]"):
            depth -= 1
        if depth > 16 or (token == ":" and depth == 1 and "\\" in tokens[at - 1]):
            return None
        if token == ":" and depth == 1:
            members.append((tokens[at - 1][1:-1], tokens[at + 1]))
    return members
