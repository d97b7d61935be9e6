"""What a slow function needs: its code and caches on the workers, batches, and even partitions."""

import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mrcore as mr
from mrcore import plan


@pytest.fixture(autouse=True)
def inline():
    with mr.Engine(backend="inline", attempts=1):
        yield


def numbers(count, splits=1):
    return mr.from_records([{"n": n} for n in range(count)], splits)


def partition_sizes(data):
    def size(task, batches):
        yield pa.record_batch({"size": [sum(map(len, batches))]})

    return [record["size"] for record in plan.map_partitions(size, data)]


@given(st.integers(1, 40), st.integers(1, 5), st.integers(1, 7), st.sampled_from([300, None]))
def test_repartition_keeps_the_order_and_evens_out_the_partitions(count, splits, n, memory):
    with mr.Engine(backend="inline", memory=memory):
        data = numbers(count, splits).filter(mr.field("n") > 5).repartition(n)
        assert data.schema.names == ["n"]
        assert [record["n"] for record in data] == list(range(6, count))
        sizes = partition_sizes(data)
    assert len(sizes) == n
    assert max(sizes) - min(sizes) <= 1


def test_repartition_can_be_explained():
    assert "repartition(3)" in str(numbers(5).map(dict).repartition(3).explain())


def test_batches_have_the_size_asked_for_even_after_small_ones():
    data = numbers(100).map(dict).map_batches(lambda batch: {"size": [len(batch)]}, batch_size=30)
    assert [record["size"] for record in data] == [30, 30, 30, 10]


def test_a_batch_function_may_yield_arrays_of_any_shape_and_reuse_them():
    def embed(batch):
        vectors = np.zeros((1, 2), np.float32)
        for n in batch["n"].to_pylist():
            vectors[:] = n
            yield {"n": vectors[:, 0], "vector": vectors, "grid": np.arange(4).reshape(1, 2, 2).mT}

    grid = [[0, 2], [1, 3]]
    expected = [{"n": n, "vector": [n, n], "grid": grid} for n in range(3)]
    assert numbers(3).map_batches(embed).collect() == expected


@pytest.mark.parametrize("stack", [np.stack, np.array])
def test_an_empty_partition_does_not_change_what_a_batch_function_gives(stack):
    def embed(batch):
        return {"vector": stack([np.full(2, n) for n in batch["n"].to_pylist()])}

    vectors = numbers(2).repartition(5).map_batches(embed)
    assert vectors.collect() == [{"vector": [0, 0]}, {"vector": [1, 1]}]
    assert vectors.filter(mr.field("vector")[0] > 0).count() == 1


def test_an_empty_data_frame_does_not_turn_integers_into_floats():
    data = numbers(1).repartition(2).map_batches(lambda b: pd.DataFrame({"n": b["n"].to_pylist()}))
    assert repr(data.collect()) == "[{'n': 0}]"


def test_a_batch_functions_lists_are_typed_as_any_others_are():
    columns = {"best": [(7, 0.5)], "grid": [np.eye(2)], "arrow": [pa.scalar(1)]}
    expected = {"best": {"0": 7, "1": 0.5}, "grid": [[1.0, 0.0], [0.0, 1.0]], "arrow": 1}
    assert repr(numbers(1).map_batches(lambda batch: columns).collect()) == repr([expected])


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"a": "ale"}, "one str as the column 'a'"), ({"a": [1], "b": []}, "different lengths")],
)
def test_columns_that_make_no_batch_are_refused(columns, message):
    with pytest.raises(mr.Error, match=message):
        numbers(3).map_batches(lambda batch: columns).collect()


@pytest.mark.parametrize("lines", [1000, 1_000_000])
def test_default_splits_follow_the_input_alone(lines, tmp_path):
    (tmp_path / "in.txt").write_text("ale,1\n" * lines)
    plans = set()
    for options in {"workers": 1}, {"workers": 16}, {"memory": "2MB"}, {"backend": "inline"}:
        with mr.Engine(**options):
            plans.add(str(mr.read(tmp_path / "in.txt").map(dict).explain()))
    assert len(plans) == 1


def run_script(folder, code, **modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(text))
    start = "import mrcore as mr\ndata = mr.from_records([{'n': n} for n in range(4)], splits=4)\n"
    (folder / "script.py").write_text(start + textwrap.dedent(code))
    done = subprocess.run([sys.executable, "-B", "script.py"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_a_scripts_cache_lasts_as_long_as_a_worker_and_its_classes_come_back(tmp_path):
    code = """
        import dataclasses, functools, secrets
        NAME = "small"

        @functools.cache
        def model():
            return NAME, secrets.token_hex(8)

        @functools.lru_cache(maxsize=None)
        def fibonacci(n):
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

        def models():
            return {record["model"] for record in data.map(lambda record: {"model": model()})}

        @dataclasses.dataclass
        class Box:
            n: int

        with mr.Engine(workers=1):
            (first,) = models()
            assert models() == {first}
            model.cache_clear()
            assert models() != {first}
            NAME = "large"
            assert [name for name, _ in models()] == ["large"]
            assert data.with_fields(f=lambda record: fibonacci(90)).head(1)[0]["f"] == fibonacci(90)
            token = functools.cache(functools.partial(secrets.token_hex, 8))
            assert len({record["t"] for record in data.map(lambda record: {"t": token()})}) == 1
            boxes = mr.from_records([{"box": Box(1)}]).map(lambda r: {"box": Box(r["box"].n + 1)})
            assert boxes.collect() == [{"box": Box(2)}]
    """
    run_script(tmp_path, code)


def test_workers_have_the_users_modules_as_the_driver_has_them(tmp_path):
    settings = """
        import threading
        LEAST, TABLE, LOCK, MISSING, loaded = 0, {}, threading.Lock(), object(), []

        class Rates:
            tax = 1

        def bonus():
            return 0
    """
    logic = """
        import settings

        def describe(record, absent=settings.MISSING):
            with settings.LOCK:
                settings.loaded.append(1)
            seen = settings.LEAST, len(settings.TABLE), settings.Rates.tax, settings.bonus()
            return {"seen": seen, "same": absent is settings.MISSING, "calls": len(settings.loaded)}
    """
    code = """
        import importlib, pathlib
        import logic, settings

        def late(record):
            import rates
            return {"rate": rates.RATE}

        def last(function):
            return data.map(function).collect()[-1]

        with mr.Engine(workers=1):
            assert last(logic.describe) == {"seen": (0, 0, 1, 0), "same": True, "calls": 4}
            settings.LEAST, settings.Rates.tax, settings.bonus = 5, 2, lambda: 9
            settings.TABLE.update(dict.fromkeys(range(400_000)))
            assert last(logic.describe) == {"seen": (5, 400_000, 2, 9), "same": True, "calls": 8}

            assert last(late) == {"rate": 2}
            pathlib.Path("rates.py").write_text("RATE = 300")
            assert last(late) == {"rate": 300}

            edited = pathlib.Path("logic.py").read_text().replace('"seen"', '"edited"')
            pathlib.Path("logic.py").write_text(edited)
            assert "seen" in last(logic.describe)
            importlib.reload(logic)
            assert "edited" in last(logic.describe)
    """
    run_script(tmp_path, code, settings=settings, logic=logic, rates="RATE = 2")


def test_workers_follow_caches_defaults_aliases_and_objects_that_hold_a_lock(tmp_path):
    settings = """
        import threading
        SIZE, NAMES = "small", []

        class Client:
            def __init__(self):
                self.lock, self.retries = threading.Lock(), 0

        CLIENT = Client()
    """
    logic = """
        import functools, secrets
        import settings
        from settings import CLIENT, NAMES

        @functools.cache
        def model():
            return settings.SIZE, secrets.token_hex(8)

        def describe(record, least=0):
            return {"model": model(), "seen": (least, CLIENT.retries, NAMES is settings.NAMES)}
    """
    code = """
        import logic, settings

        def described():
            (found,) = {tuple(record.values()) for record in data.map(logic.describe)}
            return found

        with mr.Engine(workers=1):
            first, _ = described()
            settings.NAMES.append("ale")
            settings.CLIENT.retries, logic.describe.__defaults__ = 3, (5,)
            assert described() == (first, (5, 3, True))
            logic.model.cache_clear()
            assert described()[0] != first
            settings.SIZE = "large"
            assert described()[0][0] == "large"
    """
    run_script(tmp_path, code, settings=settings, logic=logic)


def test_each_task_has_its_own_copy_of_a_scripts_globals_on_any_backend(tmp_path):
    code = """
        import itertools
        seen, ids, calls = [], itertools.count(), 0

        def note(record):
            global calls
            calls += 1
            seen.append(record["n"])
            return {"state": (len(seen), next(ids), calls)}

        class Noting(mr.Job):
            def map(self, record):
                yield 0, note(record)["state"]

        for backend in "inline", "local":
            with mr.Engine(backend=backend, workers=1):
                assert {record["state"] for record in data.map(note)} == {(1, 0, 1)}
                assert {record["value"] for record in data | Noting()} == {(1, 0, 1)}
        assert (seen, next(ids), calls) == ([], 0, 0)
    """
    run_script(tmp_path, code)


def test_a_run_on_threads_leaves_a_scripts_classes_with_its_own_globals(tmp_path):
    code = """
        from concurrent.futures import ThreadPoolExecutor

        class AtLeast(mr.Job):
            def map(self, record):
                if record["n"] >= LEAST:
                    yield record["n"], 1

        with ThreadPoolExecutor(2) as threads, mr.Engine(backend=threads, workers=2):
            for LEAST in 1, 3:
                assert (data | AtLeast()).count() == 4 - LEAST
        assert AtLeast.map.__globals__ is globals()
    """
    run_script(tmp_path, code)
