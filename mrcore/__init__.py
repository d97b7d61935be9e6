"""A compact MapReduce engine: lazy datasets of records, one shuffle, and tasks that commit once."""

import importlib
from typing import TYPE_CHECKING

from mrcore import plan
from mrcore.api.aggregator import Aggregator
from mrcore.api.dataset import Dataset
from mrcore.api.engine import Engine, Run
from mrcore.api.pattern import Pattern
from mrcore.api.sources import from_arrow, from_records, read
from mrcore.api.trace import trace
from mrcore.arrays.expressions import Expression, field, when
from mrcore.arrays.values.python_keys import descending
from mrcore.engine.attempt import increment
from mrcore.engine.sink import Sink
from mrcore.engine.source import Source
from mrcore.errors import Error, InputError, JobError

if TYPE_CHECKING:
    from mrcore.api.job import Job
    from mrcore.inspect.faults import Fault
    from mrcore.streaming import Streaming
else:

    def __getattr__(name: str) -> object:
        """What only some programs need is imported when it is first asked for."""
        modules = {"Fault": "inspect.faults", "Job": "api.job", "Streaming": "streaming"}
        if name not in modules:
            raise AttributeError(f"module 'mrcore' has no attribute {name!r}")
        return getattr(importlib.import_module(f"mrcore.{modules[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Aggregator",
    "Dataset",
    "Engine",
    "Error",
    "Expression",
    "Fault",
    "InputError",
    "Job",
    "JobError",
    "Pattern",
    "Run",
    "Sink",
    "Source",
    "Streaming",
    "descending",
    "field",
    "from_arrow",
    "from_records",
    "increment",
    "plan",
    "read",
    "trace",
    "when",
]
