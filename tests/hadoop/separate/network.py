"""Hosts that are namespaces: each has its own network, name, temporary folder and home."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

from tests.hadoop.daemons import Host
from tests.support import ROOT

DRIVER = Host("10.77.0.1")
NUMBERS = 1, 2, 3

OUTSIDE = "MRPATTERNS_OUTER_NAMESPACES"
"""The variable in which whoever made our namespaces names its own."""

# No rights are needed. When the first process of these namespaces ends, so does all else in them.
UNSHARE = "unshare --user --map-root-user --net --uts --pid --fork --kill-child --mount-proc"


def namespaces():
    return [os.readlink(f"/proc/self/ns/{kind}") for kind in ("user", "net", "mnt", "pid", "uts")]


def run_in_namespaces(files, folder):
    """Runs these files of tests in new namespaces, which end with them."""
    private, cluster = folder / "private", folder / "cluster"
    for name in "tmp", "home":
        (private / name).mkdir(parents=True)
    folders = {"TMPDIR": str(private / "tmp"), "HOME": str(private / "home")}
    tests = [sys.executable, "-m", "pytest", "-q", "--no-skips", f"--basetemp={cluster}"]
    done = subprocess.run(
        [*UNSHARE.split(), *tests, *files],
        cwd=ROOT,
        env=os.environ | folders | {OUTSIDE: " ".join(namespaces())},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def ip(command, host=DRIVER):
    subprocess.run([*host.prefix, "ip", *command.split()], check=True)


class Machine:
    """A host on the driver's bridge. The same paths hold other, empty folders there."""

    def __init__(self, number):
        self.name, self.cable = f"host{number}", f"cable{number}"
        private = Path(os.environ["TMPDIR"]).parent
        script = f"""
            mount --no-mtab -t tmpfs private "$0" && mkdir "$TMPDIR" "$HOME" &&
            hostname {self.name} && echo up && exec cat
        """
        self.holder = subprocess.Popen(
            ["unshare", "--net", "--mount", "--uts", "sh", "-c", script, private],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"up\n"
        enter = ("nsenter", f"--target={self.holder.pid}", "--net", "--mount", "--uts")
        self.host = Host(f"10.77.0.1{number}", (*enter, f"--wd={ROOT}"))
        ip(f"link add {self.cable} type veth peer name eth0 netns {self.holder.pid}")
        ip(f"link set {self.cable} up")
        ip(f"address add {self.host.address}/24 dev eth0", self.host)
        for interface in "lo", "eth0":
            ip(f"link set {interface} up", self.host)
        self.connect()

    def connect(self):
        ip(f"link set {self.cable} master bridge0")

    def cut_off(self):
        """Its packets vanish, and neither side is told."""
        ip(f"link set {self.cable} nomaster")


def give_names(file, driver):
    """Java needs its host's name to resolve. The mount is seen only in our own namespace."""
    lines = ["127.0.0.1 localhost", f"{driver} driver"]
    lines += [f"10.77.0.1{number} host{number}" for number in NUMBERS]
    file.write_text("".join(f"{line}\n" for line in lines))
    subprocess.run(["mount", "--no-mtab", "--bind", file, "/etc/hosts"], check=True)
    socket.sethostname("driver")


def only_loopback(folder):
    """Refuses to start outside namespaces made for it, where it would change the real network."""
    outside = os.environ.get(OUTSIDE)
    assert outside and set(outside.split()).isdisjoint(namespaces()), (
        "These tests need namespaces of their own. Start them with run_in_namespaces."
    )
    ip("link set lo up")
    give_names(folder / "hosts", "127.0.0.1")


@contextlib.contextmanager
def three_machines(folder):
    only_loopback(folder)
    ip("link add bridge0 type bridge")
    ip(f"address add {DRIVER.address}/24 dev bridge0")
    ip("link set bridge0 up")
    give_names(folder / "hosts of the bridge", DRIVER.address)
    machines = [Machine(number) for number in NUMBERS]
    try:
        yield machines
    finally:
        for machine in machines:
            machine.holder.communicate()
        ip("link delete bridge0")
