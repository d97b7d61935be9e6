"""The preflight's half on a worker.

It travels as source text, since the worker may lack this package or run another Python, whose
bytecode differs. So it keeps to old syntax, and imports the package only after looking.
"""

from __future__ import annotations

import importlib
import pickle
import secrets
import socket
import sys


def versions() -> tuple[str, str | None]:
    """Python's and the package's. A checkout or a zip that was not installed has none."""
    from importlib import metadata

    python = ".".join(map(str, sys.version_info[:2]))
    try:
        return python, metadata.version("mrpatterns")
    except metadata.PackageNotFoundError:
        return python, None


def probe(python: str, package: str | None, places: list[bytes]) -> tuple[str, str, str] | None:
    """The worker's host, what it lacks ("python", "import", "version" or a place's index), and why.

    A place is a pickled location and the size of its file. The first is written as well as seen.
    Nothing is raised, or the cluster would log the arguments, which may hold credentials.
    """
    host, (our_python, our_package) = socket.gethostname(), versions()
    if our_python != python:
        return host, "python", our_python
    step = "import"
    try:
        for name in ("cloudpickle", "mrcore", "mrpatterns"):
            importlib.import_module(name)
        if package and our_package and our_package != package:
            return host, "version", our_package
        for index, place in enumerate(places):
            step = str(index)
            location, size = pickle.loads(place)
            if (found := location.stat().size) != size:
                return host, step, f"it finds {found} bytes there, and the driver {size}"
            location.read(0, min(size, 1))
            if index == 0:
                (location.parent / secrets.token_hex(8)).write(b"")
    except Exception as error:
        return host, step, getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
    return None
