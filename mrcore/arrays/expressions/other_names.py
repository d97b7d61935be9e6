"""What to write in place of a method that pandas, Polars, PySpark or `str` has."""

from __future__ import annotations

from mrcore.arrays.expressions.methods import METHODS
from mrcore.errors import near_miss
from mrcore.hints import catalog_hint

_INSTEAD = {
    "str dt list arr": "Call the method directly, as in x.lower(), x.year() or x.length()",
    "struct getitem getfield get": 'Write x["name"] or x[0]',
    "alias name rename": "Name it in the step: with_fields(name=x)",
    "isna": "Write x.is_null()",
    "notna notnull": "Write x.is_not_null()",
    "fillna coalesce": "Write x.fill_null(value)",
    "astype todate todatetime tointeger": 'Write x.cast(type), as in x.cast(int) or x.cast("date")',
    "between isbetween": "Write (x >= low) & (x <= high)",
    "clip where mask": "Write when(condition, value).otherwise(x)",
    "when then otherwise": "Begin with mr.when: when(condition, value).otherwise(value)",
    "len size lenchars": "Write x.length()",
    "abs": "Write abs(x)",
    "pow": "Write x ** y",
    "like ilike rlike match fullmatch search": "Write x.matches(regex)",
    "isdigit isnumeric isalpha isalnum isspace": r'Write a regex, as in x.matches(r"^\d+$")',
    "regexpreplace replaceall": "Write x.sub(regex, replacement)",
    "regexpextract": "Write x.extract(regex)",
    "extractall regexpextractall": "Write x.findall(regex)",
    "substr substring slice": "Write x[start:stop]",
    "tolowercase casefold": "Write x.lower()",
    "touppercase": "Write x.upper()",
    "trim stripchars": "Write x.strip()",
    "lstrip ltrim": r'Write x.sub(r"^\s+", "")',
    "rstrip rtrim": r'Write x.sub(r"\s+$", "")',
    "dayofweek": "Write x.weekday()",
    "second": 'Write x.strftime("%S").cast(int)',
    "totalseconds": "Write x / timedelta(seconds=1)",
    "days": "Write x // timedelta(days=1)",
    "asc desc": "Give the field's name to the step that sorts, with descending=True or False",
    "sum mean avg min max count std median nunique unique over": (
        "An expression sees one record at a time. For all the records, apply a summary from "
        "{catalog}: dataset | summary"
    ),
    "map mapelements": "Give with_fields a function of the record, or write x.apply(function)",
}
"""The names are in lower case, with no underscores."""


def no_such_method(name: str) -> str:
    """The message for a method that expressions lack.

    >>> no_such_method("fillna")
    'An expression has no method fillna. Write x.fill_null(value).'
    """
    problem, plain = f"An expression has no method {name}.", name.replace("_", "").lower()
    for names, advice in _INSTEAD.items():
        if plain in names.split():
            catalog = catalog_hint("summaries") or "a catalog"
            return f"{problem} {advice.replace('{catalog}', catalog)}."
    if meant := near_miss(name, METHODS):
        problem += f" Did you mean {meant}?"
    return (
        f"{problem} For a part of a struct, write x[{name!r}]. For anything else, give "
        f"with_fields a function of the record. The methods are {', '.join(METHODS)}."
    )
