"""Hadoop's properties, which a task finds in its environment."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

_OLD_NAMES = {
    "mapreduce.job.id": "mapred.job.id",
    "mapreduce.job.maps": "mapred.map.tasks",
    "mapreduce.job.name": "mapred.job.name",
    "mapreduce.job.reduces": "mapred.reduce.tasks",
    "mapreduce.map.input.file": "map.input.file",
    "mapreduce.map.input.length": "map.input.length",
    "mapreduce.map.input.start": "map.input.start",
    "mapreduce.task.id": "mapred.tip.id",
    "mapreduce.task.ismap": "mapred.task.is.map",
    "mapreduce.task.partition": "mapred.task.partition",
}
_OTHER_NAMES = _OLD_NAMES | {old: new for new, old in _OLD_NAMES.items()}


def jobconf_from_env(variable: str, default: Any = None) -> Any:
    """Inside a task, a property's value as text. Hadoop's old and new names both work."""
    for name in variable, _OTHER_NAMES.get(variable, variable):
        if (value := os.environ.get(name.replace(".", "_"))) is not None:
            return value
    return default


def as_variables(properties: Mapping[str, Any]) -> dict[str, str]:
    """Properties as environment variables.

    >>> as_variables({"my.limit": 3, "my.flag": True, "my.other": None})
    {'my_limit': '3', 'my_flag': 'true'}
    """
    return {
        name.replace(".", "_"): value if isinstance(value, str) else json.dumps(value)
        for name, value in properties.items()
        if value is not None
    }


def under_both_names(properties: Mapping[str, Any]) -> dict[str, str]:
    """The variables that describe a task. Scripts also read these straight from `os.environ`."""
    old = {_OLD_NAMES[name]: value for name, value in properties.items()}
    return as_variables({**properties, **old})
