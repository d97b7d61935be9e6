"""Small jobs and inputs that the tests of several views use."""

import mrcore as mr

TEXT = "a cell\nof several\nlines, as posts\nare"


class Words(mr.Job):
    def map(self, record):
        for word in record["line"].split():
            yield word, 1

    def combine(self, word, counts):
        yield sum(counts)

    def reduce(self, word, counts):
        yield {"word": word, "count": sum(counts)}

    def partition(self, word, n):
        return len(word) % n


def lines(*texts, **options):
    return mr.from_records([{"line": text} for text in texts], **options)


def numbers_file(folder, count):
    path = folder / "numbers.csv"
    path.write_text("n,text\n" + "".join(f'{n},"{TEXT}"\n' for n in range(count)))
    return path
