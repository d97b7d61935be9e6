"""Tell a second loop over a key's values, which misses some, from reading them in parts.

Both ask for the values' iterator again. The difference is in the code that asked: `islice` or a
loop with a `break` means to leave the rest for later, while `sum` or a plain loop does not.
"""

from __future__ import annotations

import dis
import inspect
from types import CodeType, FrameType
from typing import Any

from mrcore.job.purity import mentions
from mrcore.tracebacks import Frame

_READ_A_PART = {"islice", "takewhile", "batched", "zip", "zip_longest", "next", "iter", "__iter__"}
_READ_ALL = {"sum", "list", "tuple", "set", "dict", "sorted", "min", "max"}
_PASS_ON = {"enumerate", "map", "filter", "chain", "dropwhile", "groupby", ""}
"""These are lazy: they read only what their caller asks for. A generator expression has no name."""

Place = tuple[CodeType, int]
"""A function's code, and the offset of an instruction in it."""


def loops_just_once(method: Any) -> bool:
    """Whether a method plainly gives its values to one loop, and to nothing else."""
    if not (inspect.ismethod(method) and inspect.isfunction(function := method.__func__)):
        return False
    code = function.__code__
    if code.co_argcount != 3 or code.co_varnames[2] in code.co_cellvars:
        return False
    steps = list(dis.get_instructions(code))
    uses = [at for at, step in enumerate(steps) if mentions(step, code.co_varnames[2])]
    if len(uses) != 1:
        return False
    before, use, after = steps[uses[0] - 1 : uses[0] + 2]
    later = steps[uses[0] :]
    if any(step.opcode in dis.hasjrel and step.argval <= use.offset for step in later):
        return False  # inside another loop
    reads_all = before.opname == "LOAD_GLOBAL" and before.argval in _READ_ALL
    is_built_in = reads_all and before.argval not in function.__globals__
    is_called = after.opname in ("PRECALL", "CALL") and after.arg == 1
    return after.opname == "GET_ITER" or (is_built_in and is_called)


class Loops:
    """Judges each pair of places once, since a reducer that reads in parts does so for each key."""

    def __init__(self) -> None:
        self._verdicts: dict[tuple[Place, Place, bool], bool] = {}

    def is_slip(self, earlier: Place, frame: FrameType, ran_out: bool) -> bool:
        case = earlier, (frame.f_code, frame.f_lasti), ran_out
        if case not in self._verdicts:
            self._verdicts[case] = _is_slip(*case, frame.f_globals)
        return self._verdicts[case]


def _is_slip(earlier: Place, now: Place, ran_out: bool, names: dict[str, Any]) -> bool:
    # A library may take one reading in several loops, as `heapq.nlargest` does.
    in_library = [Frame.at(code).owner != "user" for code, _ in (earlier, now)]
    if all(in_library) and earlier[0].co_filename == now[0].co_filename:
        return False
    if _reads_a_part(earlier, names, returns_count=earlier == now):
        return False
    if ran_out:
        return True
    # Some versions of Python ask for the iterator again inside a generator expression.
    asks_again = now[0].co_name == "<genexpr>" and now[0] in earlier[0].co_consts and now[1] < 16
    return not (any(in_library) or asks_again or _reads_a_part(now, names, returns_count=True))


def _reads_a_part(place: Place, names: dict[str, Any], returns_count: bool) -> bool:
    """Whether the code at a place may well stop before the values do."""
    steps = list(dis.get_instructions(place[0]))
    here = max((step for step in steps if step.offset <= place[1]), key=lambda step: step.offset)
    if here.opname == "CONTAINS_OP":
        return False
    later = [step for step in steps if step.offset >= here.offset]
    for call in later:
        if call.opname in ("CALL", "CALL_KW", "CALL_FUNCTION_EX") and _is_inside(here, call):
            name = _callee(call, steps)
            name = getattr(names.get(name), "__name__", name)  # it may be imported as another
            if name not in _PASS_ON:
                spreads_values = call is here and call.opname == "CALL_FUNCTION_EX"  # zip(*values)
                return name in _READ_A_PART and not spreads_values
    loop = next((step for step in later if step.opname == "FOR_ITER"), None)
    return bool(loop and _is_inside(here, loop) and _may_leave_early(loop, steps, returns_count))


def _callee(call: dis.Instruction, steps: list[dis.Instruction]) -> str:
    """The last name in the expression that a call begins with: `islice` for `itertools.islice`."""
    start, _ = _span(call)
    names = [
        step.argval
        for step in steps
        if step.opname.startswith("LOAD_") and step.opname != "LOAD_CONST"
        if step.offset < call.offset and _span(step)[0] == start and _span(step) != _span(call)
    ]
    return str(names[-1]) if names else ""


def _may_leave_early(loop: dis.Instruction, steps: list[dis.Instruction], returns: bool) -> bool:
    body = [step for step in steps if loop.offset < step.offset < loop.argval]
    if not body[-1].opname.startswith(("JUMP_BACKWARD", "RETURN", "RAISE", "RERAISE")):
        return True  # it ends with a `break`
    breaks = any(step.opcode in dis.hasjrel and step.argval >= loop.argval for step in body)
    return breaks or (returns and any(step.opname.startswith("RETURN_") for step in body))


def _is_inside(inner: dis.Instruction, outer: dis.Instruction) -> bool:
    (start, end), (outer_start, outer_end) = _span(inner), _span(outer)
    return outer_start <= start and end <= outer_end


def _span(step: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]]:
    """The line and column at which an instruction's source begins, and those at which it ends."""
    line, end_line, column, end_column = (part or 0 for part in step.positions or [0] * 4)
    return (line, column), (end_line, end_column)
