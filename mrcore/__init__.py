"""A compact MapReduce engine: lazy datasets of records, one shuffle, and tasks that commit once."""

from mrcore import plan
from mrcore.api.aggregator import Aggregator
from mrcore.api.dataset import Dataset
from mrcore.api.engine import Engine, Run
from mrcore.api.job import Job
from mrcore.api.pattern import Pattern
from mrcore.api.sources import from_arrow, from_records, read
from mrcore.base.attempt import increment
from mrcore.base.errors import Error, InputError, JobError
from mrcore.base.sink import Sink
from mrcore.base.source import Source
from mrcore.records.expression import Expression, field

__all__ = [
    "Aggregator",
    "Dataset",
    "Engine",
    "Error",
    "Expression",
    "InputError",
    "Job",
    "JobError",
    "Pattern",
    "Run",
    "Sink",
    "Source",
    "field",
    "from_arrow",
    "from_records",
    "increment",
    "plan",
    "read",
]
