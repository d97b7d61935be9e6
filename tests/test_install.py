"""The package as users get it: built, and installed where there is no compiler."""

import json
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT, SAMPLE

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("install")]

PACKAGES = ["mrcore", "mrpatterns"]
BUILD_FILES = ["Makefile", "pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE"]
BUILT = shutil.ignore_patterns("*.so", "__pycache__")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the checkout, in which `make wheel` has run."""
    if sys.platform != "linux" or sys.version_info[:2] != (3, 11):
        pytest.skip("make wheel needs Linux and Python 3.11")
    source = tmp_path_factory.mktemp("source")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=BUILT)
    for name in BUILD_FILES:
        shutil.copy(ROOT / name, source)
    already_set_up = [f"VENV={sys.prefix}", f"--assume-old={sys.prefix}/.installed-dev"]
    subprocess.run(["make", "wheel", *already_set_up], cwd=source, check=True)
    return source


def files_of_the_packages(source):
    paths = (path for package in PACKAGES for path in (source / package).rglob("*"))
    return {str(path.relative_to(source)) for path in paths if path.is_file()}


def install(archive, folder):
    """Installs into a new environment with no compiler on its PATH, and gives a way to run there.

    The dependencies are borrowed from this environment, so that no network is needed. Their
    folder comes last, and its editable install of the checkout is not loaded.
    """
    venv.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(program, *words):
        command, environment = [folder / "bin" / program, *words], {"PATH": str(folder / "bin")}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run("python", "-m", "pip", "install", *offline, "--no-compile", "--no-cache-dir", archive)
    return run


def test_the_one_wheel_is_for_every_python_and_an_old_glibc(source):
    (wheel,) = source.glob("dist/*.whl")
    python, abi, platforms = wheel.stem.split("-")[2:]
    assert (python, abi) == ("cp311", "abi3")
    assert f"manylinux_2_17_{platform.machine()}" in platforms.split(".")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        modules = {name: archive.read(name) for name in names if name.endswith(".so")}
    files = files_of_the_packages(source)
    assert {name for name in files if not name.endswith((".c", ".h"))} <= names
    assert set(modules) == {name[:-2] + ".abi3.so" for name in files if name.endswith(".c")}
    assert not any(f"{sys.base_prefix}/lib".encode() in module for module in modules.values())


def test_the_sdist_holds_all_the_c_and_its_headers(source):
    (sdist,) = source.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert "mrcore/arrays/loops/portable.h" in names
    assert files_of_the_packages(source) <= names


def test_the_wheel_installs_with_no_compiler_and_its_c_is_used(source, tmp_path):
    (wheel,) = source.glob("dist/*.whl")
    done = install(wheel, tmp_path)("python", ROOT / "tests" / "installed.py")
    assert "slow" not in done.stderr


def test_the_sdist_installs_with_no_compiler_and_says_that_it_is_slow(source, tmp_path):
    (sdist,) = source.glob("dist/*.tar.gz")
    posts = SAMPLE / "Posts.xml"
    run = install(sdist, tmp_path)
    done = run("mrpatterns", "run", "min-max-count", posts, "--field", "CreationDate")
    assert json.loads(done.stdout)["count"] == posts.read_text().count("<row ")
    assert done.stderr.count("slow") == 1
