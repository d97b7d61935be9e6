"""The compiled parts. They are optional: without a compiler, twins in Python take over."""

from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "mrcore.readers.rowxml._scan",
            sources=["mrcore/readers/rowxml/_scan.c"],
            depends=["mrcore/readers/rowxml/values.h"],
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
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
