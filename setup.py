"""The compiled parts. They are optional: without a compiler, twins in Python take over."""

import os
import sys
import sysconfig
from glob import glob

from setuptools import Extension, setup

# Each C file is one extension module, and includes the headers that it needs.
extensions = [
    Extension(
        source.removesuffix(".c").replace(os.sep, "."),
        sources=[source.replace(os.sep, "/")],
        depends=sorted(glob("mrcore/**/*.h", recursive=True)),
        py_limited_api=True,
        optional=not os.environ.get("MRPATTERNS_REQUIRE_C"),  # set for a wheel that others install
    )
    for source in sorted(glob("mrcore/**/*.c", recursive=True))
]

# A wheel serves this Python and later ones. An earlier one may not know its files' suffix.
wheel_options = {"py_limited_api": f"cp3{sys.version_info.minor}"}

if sysconfig.get_config_var("Py_GIL_DISABLED"):  # such a Python cannot load abi3 modules
    setup()
else:
    setup(ext_modules=extensions, options={"bdist_wheel": wheel_options})
