"""Whose code a traceback passes through: the user's frames are shown, and ours on request."""

from __future__ import annotations

import dis
import functools
import itertools
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType, FunctionType, TracebackType
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar

from mrcore.errors import Error

P = ParamSpec("P")
T = TypeVar("T")

SHOW_ALL = "MRPATTERNS_TRACEBACK"
"""The environment variable that asks for every frame."""

_MOST_FRAMES, _LONGEST_LINE = 8, 200
_ROOT = os.path.dirname(os.path.dirname(__file__))
_OURS = tuple(os.path.join(_ROOT, package, "") for package in ("mrcore", "mrpatterns"))
_PYTHONS = os.path.join(os.path.dirname(os.__file__), ""), "<frozen "

Owner = Literal["user", "package", "library"]
"""A library is this one or Python's own. An installed package may or may not be the user's."""


class Frame(NamedTuple):
    """A place in code, which can travel from a worker to the driver."""

    file: str
    line: int
    function: str
    owner: Owner
    source: str
    """The line as the worker has it, if it does."""
    span: tuple[int, int] | None
    """The bytes of the line that were being run."""

    @classmethod
    def at(cls, code: CodeType, instruction: int | None = None) -> Frame:
        """The place of an instruction, by its offset, or else the function's first line."""
        line, span = code.co_firstlineno, None
        if instruction is not None and instruction >= 0:
            positions = itertools.islice(code.co_positions(), instruction // 2, None)
            first, last, start, stop = next(positions)
            line = first or line
            if first == last and start is not None and stop is not None:
                span = start, stop
        # A comprehension goes by the name of its method, and a local class by its own.
        function = re.sub(r"(\.<locals>\.<(genexpr|\w+comp)>)+$", "", code.co_qualname)
        function = function.rpartition("<locals>.")[2]
        file = code.co_filename
        return cls(file, line, function, owner_of_file(file), _source(file, line), span)

    def lines(self) -> list[str]:
        """As Python shows a frame. Only the driver has the source of a notebook's cell."""
        lines = [f"  {_file_or_cell(self.file)}, line {self.line}, in {self.function}"]
        source = _source(self.file, self.line) or self.source
        if not (code := source.strip()):
            return lines
        if len(code) > _LONGEST_LINE:
            return [*lines, f"    {code[:_LONGEST_LINE]}…"]
        lines.append(f"    {code}")
        if self.span:
            indent = len(source) - len(source.lstrip())
            start, stop = (len(source.encode()[:at].decode(errors="ignore")) for at in self.span)
            if 0 < stop - start < len(code):
                lines.append("    " + " " * (start - indent) + "^" * (stop - start))
        return lines


def owner_of(frame: FrameType) -> Owner:
    file = frame.f_code.co_filename
    if file == "<string>":  # made by `exec`, as are the methods of a dataclass
        file = frame.f_globals.get("__file__") or file
    return owner_of_file(file)


def owner_of_file(file: str) -> Owner:
    if file.startswith(_OURS):
        return "library"
    if re.search(r"[/\\](site|dist)-packages[/\\]", file) or file.endswith((".pyx", ".pxi")):
        return "package"
    return "library" if file.startswith(_PYTHONS) else "user"


def entries(traceback: TracebackType | None) -> Iterator[TracebackType]:
    while traceback:
        yield traceback
        traceback = traceback.tb_next


def frames_of(error: BaseException) -> list[Frame]:
    return [
        Frame.at(entry.tb_frame.f_code, entry.tb_lasti)._replace(owner=owner_of(entry.tb_frame))
        for entry in entries(error.__traceback__)
    ]


def point_at(error: Exception, function: Any, results: Any = None) -> Exception:
    """Have an error of ours show the `yield` that `results` has stopped at, or else `function`."""
    if frame := getattr(results, "gi_frame", None):
        vars(error).setdefault("mr_frame", Frame.at(frame.f_code, frame.f_lasti))
    elif code := getattr(function, "__code__", None):
        vars(error).setdefault("mr_frame", Frame.at(code))
    return error


def users_frames(frames: Sequence[Frame]) -> list[Frame]:
    """The user's own frames or, if there are none, those of installed packages."""
    own = [frame for frame in frames if frame.owner == "user"]
    return own or [frame for frame in frames if frame.owner == "package"]


def frame_lines(frames: Sequence[Frame]) -> list[str]:
    """The user's frames, less the middle of a deep stack. All frames, if they were asked for."""
    if os.environ.get(SHOW_ALL):
        return [line for frame in frames for line in frame.lines()]
    # Python 3.11 gives a comprehension a frame of its own, on the line of its caller.
    by_line = itertools.groupby(users_frames(frames), lambda frame: (frame.file, frame.line))
    shown = [list(same)[-1].lines() for _, same in by_line]
    if len(shown) > _MOST_FRAMES + 1:
        shown[2 : 2 - _MOST_FRAMES] = [[f"  … {len(shown) - _MOST_FRAMES} more calls"]]
    return list(itertools.chain(*shown))


def hide_library_frames(function: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function that users call, so that its tracebacks show only their own code.

    This holds for an `Error`, a refused argument, Ctrl-C and whatever their code raises. Any other
    exception may be a fault of the library's, and keeps its frames. All do if MRPATTERNS_TRACEBACK
    is set.
    """

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except (Exception, KeyboardInterrupt) as error:
            if not os.environ.get(SHOW_ALL):
                _trim(error)
            raise  # which, with no argument, does not add this frame again

    return call


def hide_library_frames_in_methods(cls: type[T]) -> type[T]:
    """`hide_library_frames` for each public method of a class."""
    for name, method in list(vars(cls).items()):
        if isinstance(method, FunctionType) and not name.startswith("_"):
            setattr(cls, name, hide_library_frames(method))
    return cls


def _trim(error: BaseException) -> None:
    owners = [(entry, owner_of(entry.tb_frame)) for entry in entries(error.__traceback__)]
    is_expected = isinstance(error, Error | KeyboardInterrupt) or _is_refusal(error)
    if is_expected or any(owner == "user" for _, owner in owners):
        kept = None
        for entry, owner in reversed(owners):
            if owner != "library":
                kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
        error.__traceback__ = kept
        handled = error.__context__
        if handled and not users_frames(frames_of(handled)):  # Ctrl-C may come at any moment
            error.__suppress_context__ = True


def _is_refusal(error: BaseException) -> bool:
    """Whether a `raise` of ours has refused an argument. An operation that failed has not."""
    last = list(entries(error.__traceback__))[-1]
    code = last.tb_frame.f_code
    is_raise = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    is_deliberate = is_raise and code.co_filename.startswith(_OURS)
    return is_deliberate and isinstance(error, TypeError | ValueError)


def _source(file: str, line: int) -> str:
    linecache.checkcache(file)  # it may have been edited and imported again
    return linecache.getline(file, line)


def _file_or_cell(file: str) -> str:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = shell.compile.format_code_name(file) if shell else None
    return " ".join(cell) if cell else f'File "{file}"'
