"""Fuzz the C code under AddressSanitizer and UBSan, and compare each answer with its twin's.

Needs Linux and gcc. The XML scanner, the kernels' loops and a job's pairs share the time evenly.
Each has two builds: one with GCC's built-ins and SSE2, and one in standard C.
"""

import argparse
import ctypes
import importlib.util
import os
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {
    "scan": "mrcore/formats/rowxml/_scan.c",
    "loops": "mrcore/arrays/loops/_loops.c",
    "pairs": "mrcore/arrays/pairs/_pairs.c",
}
BUILDS = {"vector": [], "portable": ["-DPORTABLE"]}
FLAGS = "-shared -fPIC -g -O1 -DGROWTH=1 -fsanitize=address,undefined -fno-sanitize-recover=all"


def build_and_run(seconds, seed):
    """Compile, then run this script again with the sanitizer's runtime loaded first."""
    with tempfile.TemporaryDirectory() as folder:
        headers = sysconfig.get_path("include")
        for part, source in SOURCES.items():
            for name, flags in BUILDS.items():
                output = ["-I", headers, "-o", f"{folder}/{part}-{name}.so"]
                subprocess.run(["gcc", *FLAGS.split(), *flags, ROOT / source, *output], check=True)
        runtimes = [
            subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
            for name in ("libasan.so", "libstdc++.so.6")
        ]
        environment = os.environ | {
            "LD_PRELOAD": " ".join(runtimes),
            # Python never frees much of its memory, and a long trace of each malloc is slow.
            "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=2:quarantine_size_mb=16",
            "PYTHONMALLOC": "malloc",
            "ARROW_DEFAULT_MEMORY_POOL": "system",
            "PYTHONPATH": str(ROOT),
        }
        options = [f"--seconds={seconds}", f"--seed={seed}", f"--built={folder}"]
        return subprocess.run([sys.executable, __file__, *options], env=environment).returncode


def load(path, name="mrcore.formats.rowxml._scan"):
    spec = importlib.util.spec_from_file_location(name, path)
    return importlib.util.module_from_spec(spec)


def make_input(rng, pieces):
    """Rows made of troublesome pieces, then damaged in a few places."""
    data = bytearray()
    for _ in range(rng.randint(1, 6)):
        data += b"<row"
        for name in rng.sample(pieces.NAMES, rng.randint(0, 6)):
            few = rng.sample(pieces.VALUES, rng.choice([1, 2, 3, 20]))
            data += b' %b="%b"' % (name, b"".join(rng.choices(few, k=rng.choice([1, 1, 2, 40]))))
        data += rng.choice([b"/>", b" />\r\n", b"></row>"])
    for _ in range(rng.choice([0, 0, 1, 3])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 9])] = rng.choice(
            [b"", rng.randbytes(1), rng.choice(pieces.MARKUP), rng.choice(pieces.NAMES) * 5]
        )
    return bytes(data[: rng.choice([None, rng.randrange(len(data) + 1)])])


def answer(scanner, mode, data, stop):
    """All that a scanner makes of the data, starting again after each place where it stops."""
    # Unlike `bytes`, this ends exactly where its allocation does, so one byte too far is caught.
    view = memoryview((ctypes.c_ubyte * len(data)).from_buffer_copy(data)).cast("B")
    runs, at = [], 0
    while 0 <= at < len(data):
        runs.append(scanner.scan(view, 0, at, stop))
        at = data.find(b"<row", runs[-1][0] + 1)
    if mode:
        return runs, scanner.found()
    taken = scanner.take()
    for array in taken[2]:
        array.validate(full=True)
    return runs, taken


def fuzz_scanner(folder, seconds, seed):
    modules = [load(f"{folder}/scan-{name}.so") for name in BUILDS]
    sys.modules["mrcore.formats.rowxml._scan"] = modules[0]
    from mrcore.formats.rowxml import native, twin
    from tests.core.rowxml import pieces

    rng, count, deadline = random.Random(seed), 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        data, mode = make_input(rng, pieces), rng.choice([0, 0, 0, 1, 2])
        names = [] if mode else rng.sample(pieces.NAMES, rng.randint(0, len(pieces.NAMES)))
        columns = [(name.decode(), rng.randrange(twin.PLACE)) for name in names]
        columns += [] if mode else [("", twin.PLACE)]
        stop = rng.choice([len(data), len(data), rng.randint(0, len(data))])
        expected = answer(twin.Scanner("row", columns, mode), mode, data, stop)
        for name, module in zip(BUILDS, modules, strict=True):
            native._scan = module
            if answer(native.Scanner("row", columns, mode), mode, data, stop) != expected:
                sys.exit(f"The {name} build differs: {mode=} {stop=} {columns=} {data=}")
        count += 1
    print(f"Scanner: {count:,} inputs in {seconds:g} s: no fault, and no difference from the twin")


def fuzz_loops(folder, seconds, seed):
    from mrcore.arrays.loops import native, twin
    from tests.core.kernels import inputs

    modules = [load(f"{folder}/loops-{name}.so", "mrcore.arrays.loops._loops") for name in BUILDS]
    rng, count, deadline = random.Random(seed), 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        name, native._loops = rng.choice(list(inputs.ARGUMENTS)), rng.choice(modules)
        inputs.check_against_twin(native, twin, name, rng.randrange(2**32))
        count += 1
    print(f"Loops: {count:,} inputs in {seconds:g} s: no fault, and no difference from the twins")


def fuzz_pairs(folder, seconds, seed):
    from tests.core.jobs.pair_checks import CHECKS

    modules = [load(f"{folder}/pairs-{name}.so", "mrcore.arrays.pairs._pairs") for name in BUILDS]
    rng, count, deadline = random.Random(seed), 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        rng.choice(CHECKS)(rng.choice(modules), rng)
        count += 1
    print(f"Pairs: {count:,} inputs in {seconds:g} s: no fault, and no difference from the twin")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9))
    parser.add_argument("--built", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.built:
        for fuzz in fuzz_scanner, fuzz_loops, fuzz_pairs:
            fuzz(arguments.built, arguments.seconds / 3, arguments.seed)
    else:
        print(f"To repeat this run, pass --seed {arguments.seed}", flush=True)
        sys.exit(build_and_run(arguments.seconds, arguments.seed))
