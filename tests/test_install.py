"""The package as users get it: built, and installed away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, SAMPLE

MAIN_JOB = ["run", "min-max-count", SAMPLE / "Posts.xml", "--field", "CreationDate"]


@pytest.mark.parametrize("compiler", [True, False])
def test_a_built_wheel_runs_the_main_job(tmp_path, compiler):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for package in "mrcore", "mrpatterns":
        skip = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(ROOT / package, source / package, ignore=skip)
    for name in "pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    env = os.environ | ({} if compiler else {"CC": "false"})
    build = [sys.executable, "-m", "build", "--no-isolation", source]
    subprocess.run(build, env=env, check=True, capture_output=True)
    (wheel,) = source.glob("dist/*.whl")
    assert f"-cp3{sys.version_info.minor}-abi3-" in wheel.name
    shutil.unpack_archive(wheel, installed, "zip")

    # Without site's hooks, an editable install cannot lend its own scanner.
    others = [path for path in sys.path if path.endswith("-packages")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(installed), *others])}
    command = [sys.executable, "-S", "-m", "mrpatterns", *MAIN_JOB]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert json.loads(done.stdout)["count"] == (SAMPLE / "Posts.xml").read_text().count("<row ")
    assert done.stderr.count("slow") == (not compiler)
    assert (installed / "mrcore" / "py.typed").exists()
    assert (installed / "mrpatterns" / "pig" / "syntax" / "grammar.lark").exists()
