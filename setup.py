"""The one compiled part. It is optional: without a compiler, a plain-Python twin takes over."""

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "mrcore.readers.rowxml._scan",
            sources=["mrcore/readers/rowxml/_scan.c"],
            depends=["mrcore/readers/rowxml/values.h"],
            py_limited_api=True,
            optional=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
