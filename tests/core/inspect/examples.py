"""Small jobs and inputs that the tests of several views use."""

import mrcore as mr
from tests.core import test_job

TEXT = "a cell\nof several\nlines, as posts\nare"


class Words(test_job.Words):
    """With a partitioner that a reader can work out."""

    def partition(self, word, n):
        return len(word) % n


def lines(*texts, **options):
    return mr.from_records([{"line": text} for text in texts], **options)


def numbers_file(folder, count):
    path = folder / "numbers.csv"
    path.write_text("n,text\n" + "".join(f'{n},"{TEXT}"\n' for n in range(count)))
    return path
