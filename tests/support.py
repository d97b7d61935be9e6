"""What many tests share: the real data, engines of every shape, and comparing records."""

import math
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import strategies as st

import mrcore as mr

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "datasets" / "sample"
SITES = ["ai-2016", "arabic-2015", "dba.meta-2024", "economics-2012", "sample"]


def shared(*parts):
    """A path in the folder of real data. Skips the test where that folder is absent."""
    path = Path(os.environ.get("MRPATTERNS_SHARED", ROOT.parent / "shared"), *parts)
    if not path.exists():
        pytest.skip(f"{path} is absent: set MRPATTERNS_SHARED to the folder of real data")
    return path


def site_folder(name):
    """One of `SITES`. The sample comes with the project, so its tests are never skipped."""
    return SAMPLE if name == "sample" else shared("stackexchange", name)


def require_java():
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Java is not installed")


def engines():
    """Inline engines across split sizes, partition counts and memory budgets."""
    return st.builds(
        lambda **options: mr.Engine(backend="inline", **options),
        split_size=st.sampled_from([None, 64, 500]),
        partitions=st.sampled_from([None, 1, 2, 7]),
        memory=st.sampled_from([None, 300, 3000]),
    )


def comparable(value):
    """The value with NaN made equal to itself, and lists and dicts made hashable."""
    if isinstance(value, dict):
        return tuple(sorted((name, comparable(item)) for name, item in value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(comparable, value))
    return "<NaN>" if isinstance(value, float) and math.isnan(value) else value


def key_order(key):
    """Sorts, and is equal, as the engine's keys should: NaN above numbers, and null last."""
    if isinstance(key, tuple | list):
        return 0, tuple(map(key_order, key))
    return (2, 0) if key is None else (1, 0) if key != key else (0, key)
