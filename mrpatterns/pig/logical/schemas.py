"""The schemas and types that a script writes."""

from __future__ import annotations

from dataclasses import replace

from mrpatterns.pig.errors import Mistake, ScriptError
from mrpatterns.pig.syntax.parser import Node, parse
from mrpatterns.pig.syntax.text import Text
from mrpatterns.pig.values.types import BYTEARRAY, Field, Type, bag_of, map_of, tuple_of


def type_of(node: Node | None) -> Type:
    if node is None:
        return BYTEARRAY
    match node.data, node.children:
        case "tuple_type", [schema]:
            return tuple_of(fields_of(schema))
        case "bag_type", [label, schema]:
            return bag_of(fields_of(schema), str(label) if label and label.type == "NAME" else None)
        case "map_type", [*_, values]:
            return map_of(type_of(values))
    return Type(node.children[0].lower())


def fields_of(node: Node | None) -> list[Field]:
    """The fields of a schema, of what follows AS, or of one declaration."""
    if node is None:
        return []
    if node.data == "declared":
        return [Field(str(node.children[0]), type_of(node.children[1]))]
    if node.data == "unnamed":
        return [Field(None, type_of(node.children[0]))]
    fields: list[Field] = []
    for child in node.children:
        for field in fields_of(child):
            if field.name and any(field.name == earlier.name for earlier in fields):
                raise Mistake(f"There are two fields called {field.name}. Rename one.", child)
            fields.append(field)
    return fields


def fields_in(text: str) -> list[Field]:
    """The fields of a schema that is given as a string, as to `outputSchema`."""
    try:
        return fields_of(parse(Text.of(f"({text})"), "schema"))
    except ScriptError:
        raise Mistake(f"{text!r} is not a schema, such as 'name:chararray, age:int'.") from None


def declared_over(declared: Type, actual: Type) -> Type:
    """The type that AS gives to a value. A name or type that AS omits stays as it was."""
    if declared == BYTEARRAY or (declared.kind == actual.kind and declared.item == BYTEARRAY):
        return actual
    if declared.kind != actual.kind or declared.kind == "map":
        return declared
    if len(declared.fields) != len(actual.fields):
        return declared if declared.fields else actual
    fields = (
        Field(new.name or old.name, declared_over(new.type, old.type))
        for new, old in zip(declared.fields, actual.fields, strict=True)
    )
    return replace(declared, fields=tuple(fields))
