"""Hiding what a URL may hold of a password, a signature or a token."""

from __future__ import annotations

import re

_HIDDEN = "***"

# In text, a URL ends where its quotes close, or else at white space.
_SCHEME = r"[a-zA-Z][a-zA-Z\d+.-]{0,30}://"
_QUOTED = re.compile(rf"""(?<=(['"])){_SCHEME}.*?(?=\1[)\]}},.:;>]*(?:\s|$))""")
_BARE = re.compile(rf"""{_SCHEME}\S*[^\s)\]}},.:;>'"]""")
_NEXT_URL = re.compile(rf"(?<![a-zA-Z\d+.-])(?={_SCHEME})")
"""In a chain, as in `zip://a.csv::https://...`, or in a list."""

# A password that was not percent-encoded may hold any of / ? # @. A port is no password.
_CREDENTIALS = re.compile(r"[^/:?#\[]*:(?!:|\d+(?:[/?#]|$))[^@]*@(?:[^?#]*@)?|[^/?#]*@")
_ON_THE_WEB = re.compile(r"([?#]|;(?=[^/;=]+=)).+", re.DOTALL)
"""A query, a fragment, or a parameter such as `;jsessionid=`."""
_ELSEWHERE = re.compile(r"(\?)(?=[^/]*=).+", re.DOTALL)
"""On other stores, a `?` may also be a glob's."""


def shown_url(url: str) -> str:
    """A whole URL, or a chain of them, without credentials and query.

    >>> shown_url("zip://a.csv::https://ann:se/cret@127.0.0.1/a.zip?O'Neil x")
    'zip://a.csv::https://***@127.0.0.1/a.zip?***'
    >>> shown_url("s3://bucket/part-?.csv")
    's3://bucket/part-?.csv'
    """
    shown = ""
    for link in _NEXT_URL.split(url):
        scheme, mark, rest = link.partition("://")
        shown += scheme + mark
        if credentials := _CREDENTIALS.match(rest):
            shown, rest = f"{shown}{_HIDDEN}@", rest[credentials.end() :]
        query = _ON_THE_WEB if scheme.lower().endswith(("http", "https")) else _ELSEWHERE
        if found := query.search(rest):
            return shown + rest[: found.end(1)] + _HIDDEN
        shown += rest
    return shown


def redact(text: str) -> str:
    """The text with the secrets of every URL in it hidden.

    >>> redact("Cannot open https://ann:secret@127.0.0.1/a.csv?Signature=abc, so it stops.")
    'Cannot open https://***@127.0.0.1/a.csv?***, so it stops.'
    """
    for url in (_QUOTED, _BARE) if "://" in text else ():
        text = url.sub(lambda found: shown_url(found[0]), text)
    return text
