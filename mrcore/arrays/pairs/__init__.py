"""A job's keys and values as bytes: in C where it was compiled, and otherwise by its twin."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mrcore.arrays.pairs import twin as loops
else:
    try:
        import mrcore.arrays.pairs._pairs as loops
    except ImportError:
        import mrcore.arrays.pairs.twin as loops

__all__ = ["loops"]
