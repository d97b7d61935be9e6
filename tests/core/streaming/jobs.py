"""Running a streaming job on bytes, and the shell pipeline that it should equal."""

import os
import subprocess
import sys

import mrcore as mr


def python(code):
    return [sys.executable, "-Sc", code]


def run(job, lines, splits=None, **options):
    data = mr.from_records([{"line": line} for line in lines], splits)
    with mr.Engine(**{"backend": "inline", "attempts": 1} | options) as engine:
        return engine.run(data | job)


def output(job, lines, splits=None, **options):
    return [record["line"] for record in run(job, lines, splits, **options).outputs[0]]


def shell(pipeline, lines):
    """Its lines as Hadoop writes them, with a tab after a key that has no value."""
    text, env = b"".join(line + b"\n" for line in lines), os.environ | {"LC_ALL": "C"}
    done = subprocess.run(pipeline, shell=True, input=text, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr
    return [line + b"\t" * (b"\t" not in line) for line in done.stdout.splitlines()]
