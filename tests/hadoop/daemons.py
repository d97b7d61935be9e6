"""Hadoop's programs as processes of their own: their jars, their settings and their lives."""

import contextlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import psutil

from tests.clusters.servers import listening, wait_until

JARS = Path(sys.prefix, "hadoop")
"""Filled by `make hadoop-jars`. The folder `yarn` has all that `hdfs` has, and MapReduce."""

STREAMING_JAR = JARS / "yarn" / "hadoop-streaming.jar"
EXAMPLES_JAR = JARS / "yarn" / "hadoop-mapreduce-examples.jar"

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true"

COMMANDS = {
    "fs": "org.apache.hadoop.fs.FsShell",
    "jar": "org.apache.hadoop.util.RunJar",
    "dfsadmin": "org.apache.hadoop.hdfs.tools.DFSAdmin",
}

LOG_SETTINGS = """\
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d %p %c{2}: %m%n
"""


@dataclass(frozen=True)
class Host:
    """Where a daemon listens, and the command that it runs under, such as `ip netns exec NAME`."""

    address: str = "127.0.0.1"
    prefix: tuple[str, ...] = ()


LOOPBACK = Host()


def write_settings(folder, **files):
    """Makes a `HADOOP_CONF_DIR`. The settings given as `core_site` go into `core-site.xml`."""
    for name in "hdfs", "datanode", "static":  # Maven's jar lacks these web pages' folders
        (folder / "webapps" / name).mkdir(parents=True)
    (folder / "log4j.properties").write_text(LOG_SETTINGS)
    for file, settings in files.items():
        root = ElementTree.Element("configuration")
        for name, value in settings.items():
            entry = ElementTree.SubElement(root, "property")
            ElementTree.SubElement(entry, "name").text = name
            ElementTree.SubElement(entry, "value").text = str(value)
        ElementTree.ElementTree(root).write(folder / f"{file.replace('_', '-')}.xml")
    return folder


def java(conf, jars, main, *arguments, more_jars=()):
    """The command that runs one of Hadoop's classes with the settings in the folder `conf`."""
    assert (JARS / jars).is_dir(), f"{JARS / jars} is absent: run `make hadoop-jars`"
    class_path = os.pathsep.join(map(str, [conf, JARS / jars / "*", *more_jars]))
    return [
        "java",
        *QUICK_START.split(),
        "-Xmx512m",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        f"--class-path={class_path}",
        main,
        *map(str, arguments),
    ]


def hadoop(conf, jars, command, *arguments, host=LOOPBACK, check=True, **options):
    """As the `hadoop` program. `command` is in `COMMANDS`, or is the name of a class."""
    line = [*host.prefix, *java(conf, jars, COMMANDS.get(command, command), *arguments)]
    done = subprocess.run(line, capture_output=True, text=True, errors="replace", **options)
    assert not (check and done.returncode), done.stdout + done.stderr[-5000:]
    return done


class Daemon:
    """A server that is up once its log says `ready`. It can be killed and started again."""

    def __init__(self, command, log, ready, host=LOOPBACK, environment=()):
        self.command = [*host.prefix, *map(str, command)]
        self.log, self.ready, self.host = log, ready, host
        self.environment = os.environ | dict(environment)
        self.process = None

    def launch(self):
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.log.parent,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_for(self, words):
        def said():
            text = self.log.read_text(errors="replace")
            assert self.process.poll() is None, f"{self.log} ends:\n{text[-5000:]}"
            return words in text

        wait_until(said, seconds=240)

    def wait_until_ready(self):
        self.wait_for(self.ready)
        assert listening(self.process.pid) <= {self.host.address, LOOPBACK.address}

    def start(self):
        start_together(self)

    def family(self):
        """The daemon's process and all that it has started, such as containers."""
        if self.process is None or self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self):
        """As a power cut would."""
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        if self.process:
            self.process.wait()


def start_together(*daemons):
    for daemon in daemons:
        daemon.launch()
    for daemon in daemons:
        daemon.wait_until_ready()


class Cluster:
    """Daemons that run for the length of a `with` block."""

    daemons: list[Daemon]

    def start(self):
        start_together(*self.daemons)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for daemon in self.daemons:
            daemon.kill()
