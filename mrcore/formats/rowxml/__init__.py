"""XML whose records are `<row a="..." />` elements.

`source` makes splits and batches. `document` walks a split and judges whatever is not a row.
A scanner decodes the rows: `_scan.c`, or `twin` where that was not compiled.
"""

from mrcore.formats.rowxml.source import RowXmlSource

__all__ = ["RowXmlSource"]
