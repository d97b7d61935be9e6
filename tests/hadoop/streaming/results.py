"""What a streaming job leaves behind, whoever ran it."""

import re
from dataclasses import dataclass, field


@dataclass
class Result:
    failed: bool
    files: dict[str, bytes]
    counters: dict[str, int]
    """Those of the programs. Their names start with `seen_`, unlike any of Hadoop's or ours."""
    log: str = field(compare=False, repr=False)

    @property
    def parts(self):
        assert not self.failed, self.log
        return [content for name, content in sorted(self.files.items()) if name != "_SUCCESS"]


def result_of(status, log, fs, output):
    paths = fs.ls(output, detail=False) if status == 0 else []
    files = {path.rpartition("/")[2]: fs.cat_file(path) for path in paths}
    counters = re.findall(r"^\s+(seen_\w+)=(-?\d+)$", log, re.MULTILINE)
    return Result(status != 0, files, {name: int(n) for name, n in counters}, log)
