"""The compiled parts. They are optional: without a compiler, twins in Python take over."""

import sys
from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "mrcore.readers.rowxml._scan",
            sources=["mrcore/readers/rowxml/_scan.c"],
            depends=sorted(glob("mrcore/readers/rowxml/*.h")),
            py_limited_api=True,
            optional=True,
        ),
        Extension(
            "mrcore.kernels.loops._loops",
            sources=["mrcore/kernels/loops/_loops.c"],
            depends=sorted(glob("mrcore/kernels/loops/*.h")),
            py_limited_api=True,
            optional=True,
        ),
    ],
    # A wheel serves this Python and later ones. An earlier one may not know its files' suffix.
    options={"bdist_wheel": {"py_limited_api": f"cp3{sys.version_info.minor}"}},
)
