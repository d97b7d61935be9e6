"""Expressions from text. Python's parser reads it, and only the forms below mean anything."""

from __future__ import annotations

import ast
import functools
import inspect
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from mrcore.arrays.expressions.choice import When, when
from mrcore.arrays.expressions.constants import LongFloat
from mrcore.arrays.expressions.methods import METHODS
from mrcore.arrays.expressions.other_names import no_such_method
from mrcore.arrays.expressions.tree import Expression, as_expression, field

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.And: operator.and_,
    ast.Or: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = {"len": "length", "abs": "__abs__"} | {
    name: name for name in ["round", "floor", "ceil", "log", "exp", "sqrt"]
}
"""Functions by their names in Python, and the method of the first argument that each stands for."""


def parse(text: str) -> Expression:
    """An expression from text in Python's syntax, where a name is a field. Nothing is run.

    >>> Expression.parse('Score > 5 and "ale" in Tags')
    (field('Score') > 5) & field('Tags').contains('ale')
    """
    text = text.strip()
    try:
        return _Reader(text).expression(ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        cause = f"{error.msg}. Write it as in Python: Score >= 5 and Title == 'x'"
    except (RecursionError, MemoryError):
        cause = "it is nested too deeply"
    except (ValueError, TypeError, ArithmeticError) as error:
        cause = str(error).rstrip(".")
    raise ValueError(f"Cannot read the expression {text[:200]!r}: {cause}.")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text

    def expression(self, node: ast.expr) -> Expression:
        return as_expression(self.value(node))

    def value(self, node: ast.expr) -> Any:
        """An expression, or a plain constant."""
        match node:
            case ast.Name():
                return field(self.source(node))  # `id` is normalised: µ would become μ
            case ast.Constant(float()) | ast.UnaryOp(ast.USub(), ast.Constant(float())):
                return self.number(node)
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return -number
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                values = [self.value(item) for item in items]
                if not any(isinstance(value, Expression) for value in values):
                    return values
                raise ValueError(f"{self.source(node)} may hold only constants; text needs quotes")
            case ast.Attribute(owner, name) if not name.startswith("__"):
                return self.expression(owner)[self.last_name(node)]
            case ast.Subscript(owner, ast.Slice(start, stop, step)):
                bounds = [None if end is None else self.value(end) for end in (start, stop, step)]
                return self.expression(owner)[slice(*bounds)]
            case ast.Subscript(owner, key):
                return self.expression(owner)[self.value(key)]
            case ast.IfExp(condition, value, default):
                return when(self.value(condition), self.value(value)).otherwise(self.value(default))
            case ast.UnaryOp(ast.USub(), operand):
                return -self.expression(operand)
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return ~self.expression(operand)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.expression(left), self.value(right))
            case ast.BoolOp(joiner, operands):
                return functools.reduce(_OPERATORS[type(joiner)], map(self.expression, operands))
            case ast.Compare(left, ops, rights):
                tests = map(self.comparison, [left, *rights], ops, rights)
                return functools.reduce(operator.and_, tests)
            case ast.Call():
                return self.call(node)
        raise ValueError(f"{self.source(node)} is not allowed")

    def number(self, node: ast.expr) -> float:
        """A float, which keeps the digits that were typed if it cannot hold them all."""
        value: float = ast.literal_eval(node)
        typed = re.sub(r"[\s()_]", "", self.source(node))
        return value if Decimal(typed) == Decimal(repr(value)) else LongFloat(typed)

    def comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Expression:
        a, b = self.value(left), self.value(right)
        if isinstance(op, ast.In | ast.NotIn):
            found = as_expression(a).isin(b) if type(b) is list else as_expression(b).contains(a)
            return found if isinstance(op, ast.In) else ~found
        if isinstance(op, ast.Is | ast.IsNot):
            if b is not None:
                raise ValueError("`is` goes only with None. Compare values with ==")
            a = as_expression(a)
            return Expression.is_null(a) if isinstance(op, ast.Is) else Expression.is_not_null(a)
        if a is None:
            a, b = b, a  # so that `None == x` gets the advice that `x == None` does
        return as_expression(_OPERATORS[type(op)](as_expression(a), b))

    def call(self, node: ast.Call) -> Any:
        match node.func, node.args:
            case ast.Name("field"), arguments:
                function: Callable[..., Any] = field
            case ast.Name("when"), arguments:
                function = when
            case ast.Name(name), [owner, *arguments] if name in _FUNCTIONS:
                function = getattr(self.expression(owner), _FUNCTIONS[name])
            case ast.Attribute(owner, "cast"), [ast.Name(kind)]:
                function, arguments = self.expression(owner).cast, [ast.Constant(kind)]
            case ast.Attribute(owner, name), arguments if name in METHODS:
                function = getattr(self.expression(owner), name)
            case ast.Attribute(owner, "when" | "otherwise" as name), arguments:
                if not isinstance(choice := self.expression(owner), When):
                    raise ValueError(f"{name} must follow when(condition, value)")
                function = getattr(choice, name)
            case ast.Attribute(_, name), _ if name != "apply" and not name.startswith("_"):
                raise ValueError(no_such_method(name))
            case _:
                raise ValueError(
                    f"this call of {self.source(node.func)} is not allowed. The functions are "
                    f"field, when, {', '.join(_FUNCTIONS)}. The methods are {', '.join(METHODS)}"
                )
        values = [self.value(argument) for argument in arguments]
        options = {keyword.arg or "**": self.value(keyword.value) for keyword in node.keywords}
        try:
            inspect.signature(function).bind(*values, **options)
        except TypeError as error:
            raise ValueError(f"in {self.source(node)}, {error}") from None
        return function(*values, **options)

    def last_name(self, node: ast.Attribute) -> str:
        """The name after the dot, as it was typed."""
        return self.source(node).rpartition(".")[2].strip()

    def source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.text, node) or ast.unparse(node)
