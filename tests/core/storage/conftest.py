import uuid
from types import SimpleNamespace

import fsspec
import pytest


@pytest.fixture(params=["file", "memory"])
def root(request, tmp_path_factory):
    """An empty folder on the local disk, then one in a store, where nothing is renamed."""
    fs, local = fsspec.filesystem(request.param), request.param == "file"
    path = str(tmp_path_factory.mktemp("root")) if local else f"/{uuid.uuid4().hex}"
    return SimpleNamespace(
        fs=fs,
        path=path,
        url=path if local else f"memory://{path}",
        files=lambda: [name.removeprefix(path + "/") for name in fs.find(path)],
    )
