"""Following a doubtful field through a plan.

A source doubts a field if, say, one stray cell has turned its numbers into text. Copying such a
field loses nothing, but to sum, sort or compare it would give a wrong result. So the doubt travels
with the field, and stops the first step that does so.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from mrcore.arrays.expressions.tree import Call, Compound, Constant, Expression, Field
from mrcore.engine.plan.steps import Assign, Function, Step, Where
from mrcore.errors import InputError

Doubts = Mapping[str, InputError]
"""By a field's name, with dots for a nested one: the error that explains the doubt."""

_ORDERS = ("<", "<=", ">", ">=")


def doubts_after(step: Step, doubts: Doubts) -> Doubts:
    """The doubts about a step's output. Raises if the step relies on the order of such a field."""
    if not doubts:
        return doubts
    expressions = list(step.values.values()) if isinstance(step, Assign) else []
    expressions += [step.condition] if isinstance(step, Where) else []
    for name in [*step.compares, *(name for each in expressions for name in _compared(each))]:
        if name in doubts:
            raise doubts[name]
    kept: dict[str, InputError] = {}
    for name, error in doubts.items():
        top, dot, inner = name.partition(".")
        if not dot or step.copies([name], [name]) not in ([], [name]):
            top, dot, inner = name, "", ""
        kept |= {new + dot + inner: error for new in _names_after(step, top)}
        if isinstance(step, Assign):
            for new, value in step.values.items():
                if (path := _path(value)) and f"{name}.".startswith(f"{path}."):
                    kept[new + name.removeprefix(path)] = error
    return kept


def explained(error: Exception, doubts: Doubts) -> InputError | None:
    """The doubt about a field that an error names, which is likely to be its true cause."""
    return next((doubt for name, doubt in doubts.items() if repr(name) in str(error)), None)


def _names_after(step: Step, name: str) -> list[str]:
    if isinstance(step, Assign):
        return [] if name in step.values else [name]
    if isinstance(step, Function):
        # The user's Python may have mended it. A pattern's keys keep their names to its end.
        changed = name in step.adds or (step.python and not step.passes)
        return [] if changed else [name]
    return step.copies([name], [name])


def _compared(expression: Expression) -> Iterator[str]:
    """The fields that are ordered, or added together: text allows both, with another meaning."""
    if not isinstance(expression, Compound):
        return
    operands = expression.operands
    if isinstance(expression, Call):
        adds = expression.operator == "+" and not any(isinstance(o, Constant) for o in operands)
        if adds or expression.operator in (*_ORDERS, "*"):
            yield from filter(None, map(_path, operands))
    for operand in operands:
        yield from _compared(operand)


def _path(expression: Expression) -> str | None:
    """The dotted name of the field that the expression copies, or None if it is no copy."""
    if isinstance(expression, Field):
        return expression.name
    if not isinstance(expression, Call) or expression.operator not in ("[]", "fill_null"):
        return None
    outer = _path(expression.operands[0])
    keys = [key for key in expression.settings if isinstance(key, str)]
    return ".".join([outer, *keys]) if outer else None
