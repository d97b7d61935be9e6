"""A regex means to Arrow what it means to Python, whatever odd syntax it is written in."""

import random
import re
import warnings

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from mrcore.arrays.kernels.regexes import required_text, translation
from mrcore.arrays.kernels.texts import search

SYNTAX = r"""(?: (?P<n> (?P=n) (?= (?! (?<= (?> (?i: (?#x) [^ [a-c] []a] [\w-] [^\s] [[:alpha:]]
[\b] \d \D \w \W \s \S \b \B \A \Z \1 \0 \141 \x61 \u0062 \N{SPACE} \n \. \] \\ \é \ud800
{2} {,2} {1,} {,} {} {01} *? ++ ab"""
PIECES = [*"aaabbk ()()||*+?.^$[]-{},#\né1", *SYNTAX.split()]
FLAGS = [0, 0, 0, re.I, re.A, re.A | re.I, re.S, re.M, re.X]
LETTERS = "aaabbkA \n\v\x1c1.-]{},\\éÉ٣\N{KELVIN SIGN}"


def regexes(rng, count):
    while count:
        pattern = "".join(rng.choices(PIECES, k=rng.randint(1, 7)))
        try:
            with warnings.catch_warnings(action="ignore"):
                regex = re.compile(pattern, rng.choice(FLAGS))
        except re.error:
            continue
        count -= 1
        yield regex


def test_random_regexes_match_the_texts_that_python_matches():
    rng = random.Random(0)
    values = ["".join(rng.choices(LETTERS, k=rng.randint(0, 5))) for _ in range(300)]
    texts, translated = pa.array(values), 0
    for regex in regexes(rng, 2000):
        expected = [bool(regex.search(value)) for value in values]
        assert search(texts, regex).tolist() == expected, regex
        translated += translation(regex) is not None
    assert translated > 1000


@pytest.mark.parametrize(
    ("regex", "text"),
    [
        ("hops?", "hop"),
        ("x(pale ale)y", "pale ale"),
        ("x(pale ale)?", "x"),
        ("x(pale|dark)", "x"),
        ("pale|dark", ""),
        ("x(?!pale)", "x"),
        ("ale(?#a comment)*", ""),
        (r"(?x) pale \  ale  # a comment", "pale ale"),
        ("(?i)ale", ""),
    ],
)
def test_required_text_is_in_every_match(regex, text):
    assert required_text(re.compile(regex)) == text


def test_a_translation_keeps_groups_and_lazy_repeats():
    pattern = translation(re.compile(r"(?P<first>\w+?)(?:-)?(\d*)$")).pattern
    assert pc.extract_regex(pa.array(["ale12"]), pattern).to_pylist() == [{"g1": "ale", "g2": "12"}]
