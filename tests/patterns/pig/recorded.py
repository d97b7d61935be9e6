"""Folders of scripts with Apache Pig's output for each.

`NAME.pig` loads from `data/` and stores into `out/ALIAS`. `expected/NAME/ALIAS.txt` has the lines
of that folder, and `stdout.txt` what the script prints. `tests/hadoop/apache_pig.py` records them.
"""

import contextlib
import io
import shutil
from pathlib import Path

import mrcore as mr
from mrpatterns import pig

OWN = Path(__file__).parent / "scripts"
SCRIPTS = sorted(OWN.glob("*.pig"))
DATA = OWN / "data"


def comparable(outputs):
    """Lines count in any order, unless they are printed or their alias ends in `_sorted`."""
    lines = {name: content.split(b"\n") for name, content in outputs.items()}
    for name in lines:
        if name != "stdout" and not name.endswith("_sorted"):
            lines[name].sort()
    return lines


def _folder_for(script):
    return script.parent / "expected" / script.stem


def expected(script):
    return comparable({file.stem: file.read_bytes() for file in _folder_for(script).iterdir()})


def save(script, outputs):
    folder = _folder_for(script)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, content in outputs.items():
        (folder / f"{name}.txt").write_bytes(content)


def outputs_in(folder, printed):
    """The content of each output, and what was printed, if anything was."""
    outputs = {
        out.name: b"".join(part.read_bytes() for part in sorted(out.glob("part-*")))
        for out in folder.glob("out/*")
    }
    return outputs | {"stdout": printed} if printed else outputs


def ours(script, folder, **settings):
    (folder / "data").symlink_to(script.parent / "data")
    printed = io.StringIO()
    engine = mr.Engine(**{"backend": "inline"} | settings)
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed), engine:
        pig.run(script)
    return comparable(outputs_in(folder, printed.getvalue().encode()))
