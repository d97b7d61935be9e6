"""What people wrote, made comparable: links to Wikipedia, and US states."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from urllib.parse import parse_qs, quote, unquote

_ANCHOR = re.compile(r"""<a\s[^<>]*?href\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*>[^<]*""", re.I)
_ARTICLE = re.compile(
    r"(?<![\w.@-])(?:([a-z-]{2,12})\.)??(?:(?:m|www)\.)?wikipedia\.org"
    r"""(/wiki/|/w/index\.php\?)([^\s<>"`\[\]{}|]+)""",
    re.I,
)
_SITE = re.compile(r"\.(?i:org/w)")
_LONGEST_START = len("zh-classical.www.wikipedia")


def wikipedia_links(text: str | None) -> list[str]:
    """The distinct Wikipedia articles that HTML or Markdown links to, in order, in one form.

    >>> wikipedia_links("(See http://en.m.wikipedia.org/wiki/Python_%28genus%29#Range.)")
    ['https://en.wikipedia.org/wiki/Python_(genus)']
    """
    if not text or "wikipedia.org" not in text.lower():
        return []
    # Between < and >, an address has a definite end. The label, often cut short, is dropped.
    text = _ANCHOR.sub(lambda a: f"<{quote(html.unescape(a[1] or a[2] or ''), '/:?&=#%')}>", text)
    links: dict[str, None] = {}
    for match in _articles(text):
        language, route, rest = match.groups()
        if text.startswith("](", match.end()):
            continue  # the label of a Markdown link
        if not text.startswith(">", match.end()):
            rest = _without_prose(rest, text[max(match.start() - 10, 0) : match.start()])
        if route.endswith("?"):
            title = parse_qs(rest.replace("&amp;", "&").partition("#")[0]).get("title", [""])[0]
        else:
            title = unquote(re.split("[#?]", rest)[0])
        if title := re.sub(r"[\s_]+", "_", title.partition("#")[0]).strip("_/"):
            host = "en" if (language or "m").lower() in ("m", "www") else language.lower()
            # Wikipedia capitalises a title, except in Georgian, and "ß" has no single capital.
            first = title[0].title() if len(title[0].title()) == 1 else title[0]
            title = re.sub('[%?"<>]', lambda c: quote(c[0]), first + title[1:])
            links[f"https://{host}.wikipedia.org/wiki/{title}"] = None
    return list(links)


def _articles(text: str) -> Iterator[re.Match[str]]:
    """`_ARTICLE.finditer`, made faster by skipping to just before each mention of the site."""
    end = 0
    for site in _SITE.finditer(text):
        if site.start() >= end:
            if not (match := _ARTICLE.search(text, max(site.start() - _LONGEST_START, end))):
                return
            end = match.end()
            yield match


def _without_prose(address: str, before: str) -> str:
    """An address, less any punctuation or Markdown that trails it."""
    address = re.sub(r"\\([()_*])", r"\1", address)
    address = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), address)
    address = re.split(r'[\s<>"]', address)[0]
    opener = re.sub(r"(https?:)?//$", "", before, flags=re.I)
    depth = 0
    for index, character in enumerate(address):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth < 0:  # this bracket closes one that was opened before the address
            address = address[:index]
            if opener.endswith("]("):
                return address
            break
    closers = opener[-1:] if opener.endswith(("'", "*")) else ""
    return address.rstrip(".,;:!?…”’。，،" + closers)


_NAMES = """AL alabama,AK alaska,AZ arizona,AR arkansas,CA california,CO colorado,
    CT connecticut,DE delaware,DC district of columbia,FL florida,GA georgia,HI hawaii,ID idaho,
    IL illinois,IN indiana,IA iowa,KS kansas,KY kentucky,LA louisiana,ME maine,MD maryland,
    MA massachusetts,MI michigan,MN minnesota,MS mississippi,MO missouri,MT montana,NE nebraska,
    NV nevada,NH new hampshire,NJ new jersey,NM new mexico,NY new york,NY new york city,NY nyc,
    NC north carolina,ND north dakota,OH ohio,OK oklahoma,OR oregon,PA pennsylvania,
    RI rhode island,SC south carolina,SD south dakota,TN tennessee,TX texas,UT utah,VT vermont,
    VA virginia,WA washington,WV west virginia,WI wisconsin,WY wyoming"""
_STATES = {name: code for code, name in re.findall("([A-Z]+) ([a-z ]+)", _NAMES)}
_CODES = set(_STATES.values())
_ALSO_WORDS = {"IN", "OR", "ME", "HI", "OH", "OK", "ID", "LA", "MA", "PA", "AL", "DE", "CO"}
_COUNTRY = re.compile(r"\b(?:usa?|(?:the )?united states(?: of america)?)$", re.I)
_IN_GEORGIA = re.compile(r"\b(?:atlanta|savannah|athens|augusta|macon|marietta|alpharetta)\b", re.I)
# Places abroad whose country or province shares a code or a name with a state.
_ABROAD = re.compile(
    r"\b(?:baja|perth|toronto|montr[eé]al|ottawa|calgary|vancouver(?=\W+ca)|on|bc|qc|ab|berlin"
    r"|munich|hamburg|cologne|bangalore|bengaluru|mumbai|delhi|chennai|hyderabad|pune|kolkata"
    r"|tel aviv|jerusalem|jakarta|bogot[aá]|buenos aires)\W+\w+$",
    re.I,
)


def us_state(location: str | None) -> str | None:
    """The postal code of the US state (or DC) that a user's location ends with, else None.

    >>> [us_state(place) for place in ("Portland, OR", "austin, texas, USA", "here or near me")]
    ['OR', 'TX', None]
    """
    place = re.sub(r"(?<=\b\w)\.|\b\d{5}(?:-\d{4})?\b", "", (location or "")[-200:])
    place, in_us = _COUNTRY.subn("", place.strip(" \t\r\n,.!()"))
    words = re.findall(r"\w+", place)
    place = place.rstrip(" ,.()-/")
    if not words or (not in_us and _ABROAD.search(place)):
        return None
    for count in (3, 2, 1):
        if code := _STATES.get(" ".join(words[-count:]).lower()):
            is_the_country = code == "GA" and not in_us and not _IN_GEORGIA.search(place)
            return None if is_the_country else code
    code, after_comma = words[-1].upper(), re.search(r",\s*\w+$", place)
    if code not in _CODES:
        return None
    if not words[-1].isupper():
        return code if in_us or (after_comma and code not in _ALSO_WORDS) else None
    shouted = place.isupper() and code in _ALSO_WORDS
    return code if in_us or after_comma or not shouted else None
