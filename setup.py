"""The compiled parts. They are optional: without a compiler, twins in Python take over."""

import sys
from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "mrcore.formats.rowxml._scan",
            sources=["mrcore/formats/rowxml/_scan.c"],
            depends=sorted(glob("mrcore/formats/rowxml/*.h")),
            py_limited_api=True,
            optional=True,
        ),
        Extension(
            "mrcore.arrays.loops._loops",
            sources=["mrcore/arrays/loops/_loops.c"],
            depends=sorted(glob("mrcore/arrays/loops/*.h")),
            py_limited_api=True,
            optional=True,
        ),
        Extension(
            "mrcore.arrays.pairs._pairs",
            sources=["mrcore/arrays/pairs/_pairs.c"],
            depends=sorted(glob("mrcore/arrays/*/*.h")),
            py_limited_api=True,
            optional=True,
        ),
    ],
    # A wheel serves this Python and later ones. An earlier one may not know its files' suffix.
    options={"bdist_wheel": {"py_limited_api": f"cp3{sys.version_info.minor}"}},
)
