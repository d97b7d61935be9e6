"""Jobs written for mrjob 0.7, on this engine. Each step becomes a `Job`.

>>> from mrcore import from_records
>>> class Words(MRJob):
...     def mapper(self, _, line):
...         for word in line.split():
...             yield word, 1
...     def reducer(self, word, counts):
...         yield word, sum(counts)
>>> (from_records([{"line": "hops ale hops"}]) | Words([])).collect()
[{'line': '"ale"\\t1'}, {'line': '"hops"\\t2'}]
"""

from mrpatterns.mrjob.compat import jobconf_from_env
from mrpatterns.mrjob.job import MRJob
from mrpatterns.mrjob.protocol import (
    BytesProtocol,
    BytesValueProtocol,
    JSONProtocol,
    JSONValueProtocol,
    PickleProtocol,
    PickleValueProtocol,
    RawProtocol,
    RawValueProtocol,
    ReprProtocol,
    ReprValueProtocol,
    TextProtocol,
    TextValueProtocol,
)
from mrpatterns.mrjob.step import MRStep

__all__ = [
    "BytesProtocol",
    "BytesValueProtocol",
    "JSONProtocol",
    "JSONValueProtocol",
    "MRJob",
    "MRStep",
    "PickleProtocol",
    "PickleValueProtocol",
    "RawProtocol",
    "RawValueProtocol",
    "ReprProtocol",
    "ReprValueProtocol",
    "TextProtocol",
    "TextValueProtocol",
    "jobconf_from_env",
]
