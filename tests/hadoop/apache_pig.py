"""Apache Pig itself, in local mode.

`python -m tests.hadoop.apache_pig SCRIPT...` records its output beside each script.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.hadoop.daemons import java, write_settings
from tests.patterns.pig import recorded

DRIVER = Path(__file__).with_name("RunScripts.java")


class ApachePig:
    def __init__(self, folder, data):
        self.folder, self.log = folder, folder / "log"
        (folder / "data").symlink_to(data)
        conf = write_settings(
            folder / "conf",
            core_site={"hadoop.tmp.dir": folder / "hadoop"},
            mapred_site={
                "mapreduce.jobtracker.staging.root.dir": folder / "staging",
                "mapreduce.task.io.sort.mb": 2,
            },
        )
        (conf / "pig.properties").write_text(f"pig.temp.dir={folder}/pig\npig.jobcontrol.sleep=10")
        program, *arguments = java(conf, "pig", str(DRIVER))
        settings = ["-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", f"-Djava.io.tmpdir={folder}"]
        self.command = [program, *settings, *arguments]

    def __enter__(self):
        with open(self.log, "ab") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def outputs(self, script):
        """What a script stored and printed, by name."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.log.write_bytes(b"")
        print("-x", "local", "-f", script, sep="\t", file=self.process.stdin, flush=True)
        status = self.process.stdout.readline().strip()
        assert status == "0", self.log.read_text(errors="replace")[-8000:]
        return recorded.outputs_in(self.folder, (self.folder / "printed").read_bytes())


def record(scripts):
    with tempfile.TemporaryDirectory() as folder, ApachePig(Path(folder), recorded.DATA) as pig:
        for script in scripts:
            recorded.save(script, pig.outputs(script))


if __name__ == "__main__":
    record([Path(name).resolve() for name in sys.argv[1:]])
