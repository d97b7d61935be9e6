import importlib
import pkgutil

import mrcore as mr
import mrpatterns
from tests.clusters.cases import CASES


def test_every_public_pattern_has_a_case():
    names = [f"mrpatterns.{found.name}" for found in pkgutil.iter_modules(mrpatterns.__path__)]
    modules = [mr, mrpatterns, *(importlib.import_module(n) for n in names if "__" not in n)]
    public = {name: getattr(m, name) for m in modules for name in getattr(m, "__all__", ())}
    patterns = {
        name
        for name, value in public.items()
        if isinstance(value, type) and issubclass(value, mr.Pattern | mr.Job)
    }
    assert patterns - {"Pattern", "Aggregator", "MRJob"} == CASES.keys() - {"merge_jobs"}
