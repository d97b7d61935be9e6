"""The files that the jobs of `jobs.py` read."""

import bz2
import gzip

POEM = "the hops and the malt\nthe ale, the café\n\nhops hops HOPS and ale\nno end".encode()
TITLES = b"9\tUp\n10\tHeat\n11\tJaws\n"
FILES = {
    "poem.txt": POEM,
    "empty.txt": b"",
    "odd.txt": b"\xef\xbb\xbfmark\r\nlone\rreturn\ncaf\xe9\r\r\n\0 \xe2\x80\xa8\n\n",
    "ratings.tsv": b"u1\t9\t4\nu2\t10\t2.5\nu1\t11\t1\nu3\t9\t5\nu1\t10\t3\nu2\t9\t1\nu0\t11\t2\n",
    "films.tsv": TITLES,
    "side/titles.tsv": TITLES,
    "reviews.json": b'{"shop": "\\u00e9", "stars": 2}\n{"shop": "b", "stars": 1.5}\n',
    "earlier/part-00000": b'["a", 1]\t2\n["b", 1]\t3\n',
    "earlier/part-00001": b'["a", 2]\t4\n',
    "earlier/_SUCCESS": b"",
    "books/one": b"ale rye\n",
    "books/more/_two.csv": b"rye\n",
    "packed.gz": gzip.compress(b"ale oats\noats"),
    "packed.bz2": bz2.compress(b"malt\n"),
}


def fill(folder):
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
