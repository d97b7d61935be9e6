"""What many tests share: the real data, engines of every shape, and comparing records."""

import math
import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import strategies as st

import mrcore as mr

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "datasets" / "sample"
SHARED = Path(os.environ.get("MRPATTERNS_SHARED", ROOT.parent / "shared"))
NO_REAL_DATA = f"{SHARED} is absent: set MRPATTERNS_SHARED to the folder of real data"
SITES = ["ai-2016", "arabic-2015", "dba.meta-2024", "economics-2012", "sample"]


def shared(*parts):
    """A path in the folder of real data. Skips the test where that folder is absent."""
    if not SHARED.exists():
        pytest.skip(NO_REAL_DATA)
    path = Path(SHARED, *parts)
    if not path.exists():
        pytest.skip(f"{path} is absent")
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


def progress_of(backend, dataset, monkeypatch):
    """For each time that a run's progress was drawn, a line for each stage."""
    from mrcore.inspect import progress

    frames = []

    class Screen:
        def draw(self, text):
            frames.append(text.splitlines())

        def close(self):
            pass

    monkeypatch.setattr(progress, "_Terminal", Screen)
    monkeypatch.setattr(progress, "_REFRESH_SECONDS", 0.05)
    with mr.Engine(backend=backend, partitions=1, progress=True) as engine:
        engine.run(dataset)
    return frames


def records_while_running(frames, stage):
    """The numbers of records that were shown before a stage's one task was done."""
    found = (re.search(r"0/1 tasks +\d+:\d\d +(\d+) record", lines[stage]) for lines in frames)
    return [int(match[1]) for match in found if match]
