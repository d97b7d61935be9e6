"""mrjob's modules, by their own names."""

import sys
import types
from typing import Any

from mrpatterns.mrjob import compat, job, protocol, step

__version__ = "0.7.4"
__path__: list[str] = []

_LEFT_OUT = "dataproc emr examples fs hadoop inline launch local runner spark tools util"


class _LeftOut(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise ImportError(
            f"{self.__name__}.{name} is not supported. Of mrjob, there are mrjob.job, mrjob.step, "
            "mrjob.protocol and mrjob.compat."
        )


if __name__ == "mrjob":
    for _module in compat, job, protocol, step:
        sys.modules[_module.__name__.removeprefix("mrpatterns.")] = _module
    sys.modules.update({f"mrjob.{name}": _LeftOut(f"mrjob.{name}") for name in _LEFT_OUT.split()})
