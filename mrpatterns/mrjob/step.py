"""The steps of a job."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import mrcore as mr

Method = Callable[..., Any]

PHASES = "mapper", "combiner", "reducer"
METHODS = ["mapper_raw", *(phase + end for phase in PHASES for end in ("", "_init", "_final"))]
COMMANDS = [phase + end for phase in PHASES for end in ("_cmd", "_pre_filter")]

StepFailedException = mr.JobError


@dataclass(init=False)
class MRStep:
    """One round of MapReduce.

    It takes any of `mapper`, `combiner` and `reducer`, each also with `_init` and `_final`,
    `mapper_raw`, and a dict as `jobconf`. A phase that is left out passes its pairs on.
    """

    methods: dict[str, Method]
    jobconf: Mapping[str, Any]

    def __init__(self, *, jobconf: Mapping[str, Any] | None = None, **methods: Any) -> None:
        for name, method in methods.items():
            if name in COMMANDS and method:
                raise ValueError(f"{name} is not supported. `mrpatterns streaming` runs programs.")
            if name not in METHODS + COMMANDS:
                raise TypeError(
                    f"MRStep takes no {name!r}. It takes jobconf, {', '.join(METHODS)}."
                )
            if method and not callable(method):
                raise TypeError(f"MRStep's {name} must be a method, as in {name}=self.{name}.")
        if not methods:
            raise ValueError("An MRStep needs a mapper, a combiner or a reducer.")
        self.methods = {name: method for name, method in methods.items() if method}
        self.jobconf = jobconf or {}
        if {"mapper", "mapper_raw"} <= self.methods.keys():
            raise ValueError("A step has a mapper or a mapper_raw, and not both.")

    def has(self, phase: str) -> bool:
        return any(name.startswith(phase) for name in self.methods)


class _LeftOut:
    """A kind of step that a script may import, but cannot use."""

    def __new__(cls, *arguments: Any, **options: Any) -> NoReturn:
        raise ValueError(f"{cls.__name__} is not supported. Every step must be an MRStep.")


class JarStep(_LeftOut): ...


class SparkStep(_LeftOut): ...


class SparkJarStep(_LeftOut): ...


class SparkScriptStep(_LeftOut): ...


INPUT, OUTPUT, GENERIC_ARGS = "<input>", "<output>", "<generic args>"
"""Scripts import these for the steps above."""
