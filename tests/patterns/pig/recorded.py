"""Folders of scripts with Apache Pig's output for each.

`NAME.pig` loads from `data/` and stores into `out/ALIAS`. `expected/NAME/ALIAS.txt` has the lines
of that folder, and `stdout.txt` what the script prints.
"""

import contextlib
import io
from pathlib import Path

import mrcore as mr
from mrpatterns import pig

OWN = Path(__file__).parent / "scripts"
SCRIPTS = sorted(OWN.glob("*.pig"))


def comparable(name, content):
    """Lines count in any order, unless they are printed or their alias ends in `_sorted`."""
    lines = content.split(b"\n")
    return lines if name == "stdout" or name.endswith("_sorted") else sorted(lines)


def expected(script):
    files = (script.parent / "expected" / script.stem).iterdir()
    return {file.stem: comparable(file.stem, file.read_bytes()) for file in files}


def stored_in(folder):
    """The content of each output."""
    return {
        out.name: b"".join(part.read_bytes() for part in sorted(out.glob("part-*")))
        for out in folder.glob("out/*")
    }


def ours(script, folder, **settings):
    (folder / "data").symlink_to(script.parent / "data")
    printed = io.StringIO()
    engine = mr.Engine(**{"backend": "inline"} | settings)
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed), engine:
        pig.run(script)
    outputs = stored_in(folder)
    if printed.getvalue():
        outputs["stdout"] = printed.getvalue().encode()
    return {name: comparable(name, content) for name, content in outputs.items()}
