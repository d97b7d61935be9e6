"""Pieces of row XML, good and bad, that the property tests and the fuzzer put together."""

NAMES = [
    b"n",
    b"when",
    b"ok",
    b"Tags",
    b"Text",
    b"x",
    b"LastEditorDisplayName",
    b"a-1",
    b"\xc3\xa9",
]
VALUES = b"""0 7 -12 +3 007 9223372036854775807 9223372036854775808 -9223372036854775808
    00000000000000000000001 1234567890123456 1.5 1. e 1e5 2E-299 1e300 - . True FALSE 1 nan
    2024-02-29 2023-02-29 1900-02-29 0000-01-01 0001-01-01T00:00+01:00 9999-12-31T23:59:59.999999
    2016-08-02T15:39:14.947 2016-08-02T24:00 2016-08-02T15:39:60 2016-08-02T15:39:14.1234560
    T12:30 :59 .5 Z -05:30 &lt;a&gt; &lt;c#&gt;&lt;b&gt; |a|b| | &lt; &gt; &amp; &quot; &apos; &
    &#xA; &#xD; &#49; &#x0; &#x0E; &#xD83D; &#xDE00; &#55357; &#x10FFFF; &#x110000; &#x; &#X41; ;
    &#0000000065; &nbsp; \xc3\xa9 \xe2\x80\xa8 \xf0\x9f\x98\x80 \xff \xc0\x80 \xed\xa0\x80 \xe2\x80
    \xf4\x90\x80\x80 \x00 \x1b > ' --> ?>""".split()
VALUES += [b"", b" ", b"\r\n", b"\r", b"\t", b"plain words that fill more than a vector " * 2]
MARKUP = b"""<row <row> </row> /> > < " ' = <!-- --> -- <!--> <? ?> <t> </t> <t/> <rows/> <![CDATA[
    ]]> <row/> \xef\xbb\xbf""".split()
MARKUP += [b" ", b"\r\n", b"<row ", b'<row n="1"/>', b' n="2"', b'<!-- <row n="3"/> -->']
