"""Small dumps for the tests, and lxml's reading of any dump."""

import re
from datetime import datetime

import py7zr
from lxml import etree

BZIP2 = [{"id": py7zr.FILTER_BZIP2}]
INTEGERS = re.compile("(.*Id|.*Count|.*Votes|Score|Reputation|Views|Age|Class|BountyAmount)$")


def xml(root, *rows):
    lines = ['\ufeff<?xml version="1.0" encoding="utf-8"?>', f"<{root}>"]
    return "\r\n".join([*lines, *(f"  <row {row} />" for row in rows), f"</{root}>"]).encode()


def pack(path, members, filters=BZIP2, **options):
    with py7zr.SevenZipFile(path, "w", filters=filters, **options) as archive:
        for name, content in members.items():
            archive.writestr(content, name)
    return path


def ids(dataset):
    return [record["Id"] for record in dataset.collect()]


def present(dataset):
    """The records without their nulls, as a dump writes them."""
    return [{k: v for k, v in record.items() if v is not None} for record in dataset.collect()]


def by_lxml(path):
    rows = ({k: typed(k, v) for k, v in row.items()} for row in etree.parse(path).getroot())
    return [{k: v for k, v in row.items() if v is not None} for row in rows]


def typed(name, text):
    if INTEGERS.match(name):
        return int(text) if text else None
    if name.endswith("Date"):
        return datetime.fromisoformat(text)
    if name == "Tags":
        return re.findall("[^<>|]+", text)
    return text == "True" if name in ("TagBased", "IsRequired", "IsModeratorOnly") else text
