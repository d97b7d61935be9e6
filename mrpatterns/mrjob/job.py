"""The class that a script derives its job from."""

from __future__ import annotations

import argparse
import inspect
import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

import mrcore as mr
from mrcore.tracebacks import SHOW_ALL
from mrpatterns.mrjob.encodings import Read, Write
from mrpatterns.mrjob.options import add_engine_options, new_parser
from mrpatterns.mrjob.planning import applied, jobs_for, phases_of
from mrpatterns.mrjob.protocol import JSONProtocol, Pair, RawValueProtocol
from mrpatterns.mrjob.runner import Runner
from mrpatterns.mrjob.step import COMMANDS, METHODS, MRStep


class MRJob(mr.Pattern):
    """A job as mrjob 0.7 has it: define `mapper`, `combiner` and `reducer`, or `steps`.

    It is also a pattern from the field `line` to the field `line`, so `mr.trace` takes it.

    Args:
        args: Its command line. By default, that of the process.
    """

    INPUT_PROTOCOL: ClassVar[Any] = RawValueProtocol
    INTERNAL_PROTOCOL: ClassVar[Any] = JSONProtocol
    OUTPUT_PROTOCOL: ClassVar[Any] = JSONProtocol
    SORT_VALUES: ClassVar[bool | None] = None
    JOBCONF: ClassVar[Mapping[str, Any]] = {}
    FILES: ClassVar[Sequence[str]] = []
    DIRS: ClassVar[Sequence[str]] = []
    ARCHIVES: ClassVar[Sequence[str]] = []
    LIBJARS: ClassVar[Sequence[str]] = []
    PARTITIONER = HADOOP_INPUT_FORMAT = HADOOP_OUTPUT_FORMAT = None

    def __init__(self, args: Sequence[str] | None = None) -> None:
        self._arguments = list(sys.argv[1:] if args is None else map(os.fspath, args))
        self._file_arguments: list[argparse.Action] = []
        self._streams: dict[str, Any] = {}
        self.arg_parser = new_parser()
        self.arg_parser.raises = args is not None
        self.configure_args()
        add_engine_options(self.arg_parser)
        self.load_args(self._arguments)

    # What the job does

    def steps(self) -> list[MRStep]:
        """By default, one step of the methods that have mrjob's names."""
        if hasattr(type(self), "spark"):
            raise ValueError("A method `spark` is not supported. Every step must be an MRStep.")
        methods = {name: getattr(self, name) for name in METHODS + COMMANDS if hasattr(self, name)}
        return [MRStep(**methods)] if methods else []

    def increment_counter(self, group: Any, counter: Any, amount: int = 1) -> None:
        if not isinstance(amount, int):
            raise TypeError(f"A counter's amount must be an integer, not {amount!r}.")
        group, counter = str(group).replace(",", ";"), str(counter).replace(",", ";")
        if self.is_task():
            mr.increment(group, counter, amount)
        else:  # a test that calls the mapper itself finds Hadoop's line
            self.stderr.write(f"reporter:counter:{group},{counter},{amount:d}\n".encode())

    def set_status(self, msg: str) -> None:
        """Show that a slow task is alive."""
        mr.plan.Task().tick()

    def is_task(self) -> bool:
        return any([self.options.run_mapper, self.options.run_combiner, self.options.run_reducer])

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        for step in jobs_for(self):
            dataset = applied(step, dataset)
        return dataset

    # Running

    @classmethod
    def run(cls) -> None:
        """Run the job as the command line says, and print its output."""
        cls().execute()

    def execute(self) -> None:
        self.run_job()

    def run_job(self) -> None:
        options = self.options
        self.set_up_logging(quiet=options.quiet, verbose=options.verbose)
        try:
            with self.make_runner() as runner:
                if options.engine_trace:
                    self.stdout.write(f"{runner.trace()}\n".encode())
                    return
                if not options.quiet:
                    runner.report = self._say
                runner.run()
                if options.cat_output or (options.cat_output is None and not options.output_dir):
                    sys.stdout.flush()
                    for chunk in runner.cat_output():
                        self.stdout.write(chunk)
                    self.stdout.flush()
        except mr.Error as error:
            if os.environ.get(SHOW_ALL):
                raise
            self._say("\n".join([f"error: {error}", *getattr(error, "__notes__", ())]))
            sys.exit(1)

    def make_runner(self) -> Runner:
        """For a program that runs the job itself: `with job.make_runner() as runner:`."""
        return Runner(self)

    def parse_output(self, chunks: Iterable[bytes]) -> Iterator[Pair]:
        """The keys and values in `runner.cat_output()`. As in mrjob, a line keeps its LF."""
        read, rest = self.output_protocol().read, b""
        for chunk in chunks:
            *lines, rest = (rest + (chunk or (rest and b"\n"))).split(b"\n")
            yield from (read(line + b"\n") for line in lines)
        if rest:
            yield read(rest)

    @classmethod
    def set_up_logging(cls, quiet: bool = False, verbose: bool = False, stream: Any = None) -> None:
        """Show what the script logs, unless it has set up logging itself."""
        logger = logging.getLogger("__main__")
        if not quiet and not logger.hasHandlers():
            logger.addHandler(logging.StreamHandler(stream))
            logger.setLevel(logging.DEBUG if verbose else logging.INFO)

    def sandbox(self, stdin: Any = None, stdout: Any = None, stderr: Any = None) -> Self:
        """Give the job other streams of bytes than those of the process."""
        given = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
        self._streams = {name: stream or io.BytesIO() for name, stream in given.items()}
        return self

    stdin = property(lambda self: self._stream("stdin"))
    stdout = property(lambda self: self._stream("stdout"))
    stderr = property(lambda self: self._stream("stderr"))

    def _stream(self, name: str) -> Any:
        of_process = getattr(sys, name)
        return self._streams.get(name) or getattr(of_process, "buffer", of_process)

    def _say(self, text: str) -> None:
        if self._streams:
            self.stderr.write(f"{text}\n".encode())
        else:
            print(text, file=sys.stderr)

    # Options

    def configure_args(self) -> None:
        """Override this to add options, which every task then finds in `self.options`."""

    def load_args(self, args: Sequence[str]) -> None:
        self.options = self.arg_parser.parse_intermixed_args(args)

    def add_passthru_arg(self, *flags: str, **details: Any) -> None:
        """Add an option, as with argparse's `add_argument`."""
        self.arg_parser.add_argument(*flags, **details)

    def add_file_arg(self, *flags: str, **details: Any) -> None:
        """Add an option that names a file, which is copied to each task's folder."""
        self._file_arguments.append(self.arg_parser.add_argument(*flags, **details))

    def pass_arg_through(self, opt_str: str) -> None:
        """Does nothing, since tasks get every option."""

    # Protocols

    def input_protocol(self) -> Any:
        return self.INPUT_PROTOCOL()

    def internal_protocol(self) -> Any:
        return self.INTERNAL_PROTOCOL()

    def output_protocol(self) -> Any:
        return self.OUTPUT_PROTOCOL()

    def pick_protocols(self, step_num: int, step_type: str) -> tuple[Read, Write]:
        """How a phase reads and writes. A combiner does both as its mapper writes."""
        phases = [
            (number, phase)
            for number, step in enumerate(self.steps())
            for phase in phases_of(step, number)
            if phase != "combiner"
        ]
        at = phases.index((step_num, "mapper" if step_type == "combiner" else step_type))
        writer = self.output_protocol() if at == len(phases) - 1 else self.internal_protocol()
        if step_type == "combiner":
            return writer.read, writer.write
        return (self.internal_protocol() if at else self.input_protocol()).read, writer.write

    # Settings, which a job may compute by overriding these

    def jobconf(self) -> dict[str, Any]:
        return dict(self.JOBCONF)

    def sort_values(self) -> bool | None:
        return self.SORT_VALUES

    def files(self) -> list[str]:
        return self._beside_script("FILES")

    def dirs(self) -> list[str]:
        return self._beside_script("DIRS")

    def archives(self) -> list[str]:
        return list(self.ARCHIVES)

    def libjars(self) -> list[str]:
        return list(self.LIBJARS)

    def partitioner(self) -> str | None:
        return self.PARTITIONER

    def hadoop_input_format(self) -> str | None:
        return self.HADOOP_INPUT_FORMAT

    def hadoop_output_format(self) -> str | None:
        return self.HADOOP_OUTPUT_FORMAT

    @classmethod
    def mr_job_script(cls) -> str | None:
        """None for a job that was typed into a notebook or a prompt."""
        try:
            return inspect.getsourcefile(cls)
        except (TypeError, OSError):
            return None

    def _beside_script(self, setting: str) -> list[str]:
        if isinstance(paths := getattr(self, setting), str):
            raise TypeError(f"{setting} is a list of paths. Write {setting} = [{paths!r}].")
        folder = os.path.dirname(self.mr_job_script() or "")
        return [os.path.join(folder, os.path.expanduser(os.path.expandvars(p))) for p in paths]
