"""Expressions from text. Python's parser reads it, and only the forms below mean anything."""

from __future__ import annotations

import ast
import functools
from typing import Any

from mrcore.records.expression import Expression, as_expression, binary, field

_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//",
    ast.Mod: "%", ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.And: "&", ast.Or: "|",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_NO_ARGUMENT = ["is_null", "is_not_null", "length", "lower", "year", "month", "hour", "date"]
_METHODS = [*_NO_ARGUMENT, "fill_null", "contains", "isin", "cast"]


def parse(text: str) -> Expression:
    text = text.strip()
    try:
        return _Reader(text).expression(ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        cause = f"{error.msg}. Write it as in Python: Score >= 5 and Title == 'x'"
    except (RecursionError, MemoryError):
        cause = "it is nested too deeply"
    except (ValueError, TypeError) as error:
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
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return -number
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                values = [self.value(item) for item in items]
                if not any(isinstance(value, Expression) for value in values):
                    return values
                raise ValueError(f"{self.source(node)} may hold only constants; text needs quotes")
            case ast.UnaryOp(ast.USub(), operand):
                return -self.expression(operand)
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return ~self.expression(operand)
            case ast.BinOp(left, op, right) if type(op) in _SYMBOLS:
                return binary(_SYMBOLS[type(op)], self.value(left), self.value(right))
            case ast.BoolOp(joiner, operands):
                join = functools.partial(binary, _SYMBOLS[type(joiner)])
                return functools.reduce(join, map(self.expression, operands))
            case ast.Compare(left, ops, rights):
                tests = map(self.comparison, [left, *rights], ops, rights)
                return functools.reduce(functools.partial(binary, "&"), tests)
            case ast.Call(function, arguments, []):
                return self.call(function, arguments)
        raise ValueError(f"{self.source(node)} is not allowed")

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
        return binary(_SYMBOLS[type(op)], a, b)

    def call(self, function: ast.expr, arguments: list[ast.expr]) -> Any:
        match function, arguments:
            case ast.Name("field"), [ast.Constant(str(name))]:
                return field(name)
            case ast.Name("len"), [operand]:
                return self.expression(operand).length()
            case ast.Name("abs"), [operand]:
                return abs(self.expression(operand))
            case ast.Attribute(owner, "cast"), [ast.Name(kind) | ast.Constant(str(kind))]:
                return self.expression(owner).cast(kind)
            case ast.Attribute(owner, name), [] if name in _NO_ARGUMENT:
                return getattr(self.expression(owner), name)()
            case ast.Attribute(owner, "fill_null" | "contains" | "isin" as name), [argument]:
                return getattr(self.expression(owner), name)(self.value(argument))
        raise ValueError(
            f"this call of {self.source(function)} is not allowed. The functions are field, len "
            f"and abs, and the methods are {', '.join(_METHODS)}"
        )

    def source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.text, node) or ast.unparse(node)
