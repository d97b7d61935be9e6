"""From an `MRJob` to a `Job` for each of its steps. Unsupported features are refused here."""

from __future__ import annotations

import logging
import os
import secrets
import sys
from typing import TYPE_CHECKING, Any

import mrcore as mr
from mrpatterns.mrjob.code_checks import is_plain_combiner
from mrpatterns.mrjob.compat import as_variables, under_both_names
from mrpatterns.mrjob.encodings import is_json
from mrpatterns.mrjob.protocol import PickleProtocol, PickleValueProtocol
from mrpatterns.mrjob.step import MRStep
from mrpatterns.mrjob.surroundings import gather_files
from mrpatterns.mrjob.tasks import Combining, Grouping, Step, StepPlan

if TYPE_CHECKING:
    from mrpatterns.mrjob.job import MRJob

_FOR_HADOOP = "partitioner", "hadoop_input_format", "hadoop_output_format", "libjars"


def phases_of(step: MRStep, number: int) -> list[str]:
    """A later step with only a reducer sorts the lines as they are, with no mapper."""
    has = {
        "mapper": number == 0 or step.has("mapper") or step.has("combiner"),
        "combiner": step.has("combiner"),
        "reducer": step.has("reducer"),
    }
    return [phase for phase in has if has[phase]] or ["mapper"]


def jobs_for(job: MRJob) -> list[Step]:
    steps = _checked_steps(job)
    paths, arguments = _files_and_arguments(job)
    files = gather_files(paths)
    name = type(job).__name__
    ids = under_both_names({"mapreduce.job.id": f"{name}.{secrets.token_hex(4)}"})
    jobs: list[Step] = []
    for number, step in enumerate(steps):
        phases = phases_of(step, number)
        reads, writes = zip(*(job.pick_protocols(number, phase) for phase in phases), strict=True)
        shuffled = [*writes[:-1], *(reads[1:] if "mapper" in phases else reads)]
        gets_json = bool(jobs) and jobs[-1].plan.writes_json
        jobconf = job.jobconf() | job.options.jobconf | dict(step.jobconf)
        plan = StepPlan(
            job_class=type(job),
            arguments=arguments,
            number=number,
            variables=ids | as_variables(jobconf) | job.options.cmdenv,
            files=files,
            phases=frozenset(phases),
            as_json=all(map(is_json, shuffled)) and ("mapper" in phases or gets_json),
            writes_json=is_json(writes[-1]),
            sort_values=bool(job.sort_values()),
            reducers=job.options.engine_partitions or 1,
            pickled_classes=_pickled_classes([*reads, *writes]),
        )
        # Traces and errors show the name of a Job's class.
        shown = name if len(steps) == 1 else f"{name}[{number + 1}]"
        jobs.append(type(shown, (_kind_of_job(plan, step),), {"__module__": __name__})(plan))
    return jobs


def applied(job: Step, lines: mr.Dataset) -> mr.Dataset:
    results = lines | job
    return results if job.partitions else results.select("value").rename({"value": "line"})


def _kind_of_job(plan: StepPlan, step: MRStep) -> type[Step]:
    if "reducer" not in plan.phases:
        return Step
    if plan.sort_values or not plan.as_json:
        return Grouping
    has_hooks = step.methods.keys() & {"combiner_init", "combiner_final"}
    return Combining if not has_hooks and is_plain_combiner(step.methods.get("combiner")) else Step


def _checked_steps(job: MRJob) -> list[MRStep]:
    name, steps = type(job).__name__, list(job.steps() or [])
    if not steps:
        raise ValueError(f"{name} has no steps. Give it a mapper, a reducer or a method `steps`.")
    for number, step in enumerate(steps):
        if not isinstance(step, MRStep):
            raise TypeError(f"{name}.steps must return a list of MRSteps, and gave {step!r}.")
        if number and "mapper_raw" in step.methods:
            raise ValueError("Only the first step can have a mapper_raw.")
    if job.archives():
        raise ValueError("ARCHIVES is not supported. Unpack the archive, and name it in DIRS.")
    for setting in _FOR_HADOOP:
        if getattr(job, setting)():
            message = "%s names Java code. As under mrjob's own runners, it has no effect."
            logging.getLogger("mrcore").warning(message, setting.upper())
    return steps


def _files_and_arguments(job: MRJob) -> tuple[dict[str, str], list[str]]:
    """The path of each file in a task's folder, and arguments that name the files there."""
    paths: dict[str, str] = {}
    arguments = list(job._arguments)

    def add(given: str) -> str:
        given = os.path.expanduser(os.path.expandvars(given)).removeprefix("file://")
        path, _, name = (given, "", "") if os.path.exists(given) else given.partition("#")
        name = name or os.path.basename(os.path.abspath(path))
        while paths.setdefault(name, path) != path:
            name = f"_{name}"
        return name

    for given in [*job.options.upload_files, *job.files(), *job.options.upload_dirs, *job.dirs()]:
        add(given)
    for action in job._file_arguments:
        values = getattr(job.options, action.dest)
        for value in filter(None, values if isinstance(values, list) else [values]):
            for at, argument in enumerate(job._arguments):
                flag = argument.removesuffix(value)
                if argument == value or (argument.endswith(value) and _is_flag(flag, action)):
                    arguments[at] = flag + add(value)
    return paths, arguments


def _is_flag(text: str, action: Any) -> bool:
    """Whether this is what precedes an attached value, as in `--items=` or `-i`."""
    return text in action.option_strings or (text.startswith("-") and text.endswith("="))


def _pickled_classes(methods: list[Any]) -> list[type]:
    protocols = [getattr(method, "__self__", None) for method in methods]
    if not any(isinstance(each, PickleProtocol | PickleValueProtocol) for each in protocols):
        return []
    members = vars(sys.modules["__main__"]).values()
    return [each for each in members if isinstance(each, type) and each.__module__ == "__main__"]
