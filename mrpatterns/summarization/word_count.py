"""How often each word occurs."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns.summarization._terms import Terms, check_terms, find_terms


@dataclass(frozen=True)
class WordCount(mr.Pattern):
    r"""Each `word` of a text field, with its `count`.

    A word is what Python's `\w+` finds, put in lower case.

    >>> comments = mr.from_records([{"text": "Hops, more hops!"}])
    >>> (comments | WordCount("text")).collect()
    [{'word': 'hops', 'count': 2}, {'word': 'more', 'count': 1}]

    Args:
        field: A field of text, or of lists, whose items are then the words.
        terms: Another rule for finding words: a regular expression, as `re.findall` reads it, or a
            function from a text to its words. Give one for text with combining marks, such as Hindi
            or Arabic with its vowels, since `\w` ends a word at each of them: `terms=str.split`
            keeps such words whole.

    Cost: each mapper shuffles one record for each distinct word. Memory follows the budget.

    See also: `InvertedIndex` says which records have each word, and `TopK` picks the commonest.

    SQL: `SELECT word, COUNT(*) FROM comments, UNNEST(regexp_extract_all(lower(text), '\w+'))
    AS words(word) GROUP BY word`

    Pig: `words = FOREACH comments GENERATE FLATTEN(TOKENIZE(LOWER(text))) AS word;
    FOREACH (GROUP words BY word) GENERATE group, COUNT(words)`
    """

    field: str
    _: KW_ONLY
    terms: Terms = None

    def __post_init__(self) -> None:
        plan.field_names([self.field])
        check_terms(self.terms)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        python, reads = self.terms is not None, [self.field]
        counts = plan.map_partitions(
            self.map, dataset, name="WordCount.map", python=python, infer=True, reads=reads
        )
        shuffled = plan.shuffle(counts, "word", combine=self.combine, python=False)
        return plan.reduce_groups(shuffled, "word", self.reduce, name="WordCount.reduce")

    def map(self, task: Task, batches: Batches) -> Batches:
        """Each word with a count: its (word, 1) pairs of one batch, already added up."""
        for batch in batches:
            words, counts = find_terms(batch, self.field, self.terms).counts()
            yield plan.batch_of({"word": words, "count": counts})

    def combine(self, groups: Groups) -> Batch:
        """The sum of each word's counts, so that a mapper sends each word once."""
        return plan.with_columns(groups.keys, {"count": groups.total("count")})

    def reduce(self, groups: Groups) -> Batch:
        """The sum of each word's counts from all the mappers."""
        return plan.with_columns(groups.keys, {"count": groups.total("count")})
