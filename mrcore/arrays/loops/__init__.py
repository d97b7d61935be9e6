"""The innermost loops: in C where it was compiled, and otherwise their twins in NumPy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mrcore.arrays.loops import twin as loops
else:
    try:
        import mrcore.arrays.loops.native as loops
    except ImportError:
        import mrcore.arrays.loops.twin as loops

COMPILED = loops.__name__.endswith("native")

__all__ = ["COMPILED", "loops"]
