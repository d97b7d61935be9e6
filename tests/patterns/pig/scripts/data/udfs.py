# Both Jython and CPython run this. Pig supplies the decorators.
# ruff: noqa: F821


@outputSchema("shout:chararray")
def shout(text):
    return None if text is None else text.upper() + "!"


@outputSchema("total:long")
def total(bag):
    return sum(row[0] for row in bag if row[0] is not None)


@outputSchema("letters:bag{t:tuple(letter:chararray, place:int)}")
def letters(text):
    return [(letter, place) for place, letter in enumerate(text)]


@outputSchema("ends:tuple(first:chararray, last:chararray)")
def ends(text):
    return (text[0], text[-1])


@outputSchema("m:map[]")
def sizes(text):
    return {"size": len(text)}


@outputSchema("high:boolean")
def is_high(stars):
    return stars is not None and stars > 3


@outputSchemaFunction("same")
def square(number):
    return None if number is None else number * number


@schemaFunction("same")
def same(schema):
    return schema


def untyped(number):
    return None if number is None else number / 2.0
