"""Real clusters and a real S3 server, each started on loopback and ended by its test module."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import ROOT, require_java

KEY, SECRET = "DUMMYACCESSKEY123", "dummysecretkey456"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)


def listening(*pids):
    """The addresses that these processes listen on."""
    sockets = [found for pid in pids for found in psutil.Process(pid).net_connections()]
    return {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN}


@contextlib.contextmanager
def dask_client(folder, workers=2, threads=2):
    distributed = pytest.importorskip("distributed", reason="dask[distributed] is not installed")
    import dask

    settings = {
        "temporary-directory": str(folder),
        "distributed.scheduler.allowed-failures": 0,  # so that every death reaches the engine
        "distributed.worker.profile.enabled": False,
        # Dask retires a worker that is away this long after a death, even if it came back and
        # is restarting from another.
        "distributed.deploy.lost-worker-timeout": "1h",
    }
    with (
        dask.config.set(settings),
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=threads,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        assert listening(os.getpid(), *client.run(os.getpid).values()) == {"127.0.0.1"}
        yield client


@contextlib.contextmanager
def spark_session(folder, python=sys.executable, more_settings=(), own_jvm=False):
    """`own_jvm` is for a session that needs its own environment. Others share one JVM."""
    pyspark = pytest.importorskip("pyspark", reason="pyspark is not installed")
    require_java()
    from pyspark.sql import SparkSession

    if own_jvm:
        _end_jvm(pyspark.SparkContext)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", python)
        settings = {
            "spark.master": "local[2]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.executorEnv.PYTHONPATH": str(ROOT),
            "spark.local.dir": str(folder),
            "spark.python.unix.domain.socket.enabled": "true",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            **dict(more_settings),
        }
        session = SparkSession.builder.config(map=settings).getOrCreate()
    gateway = pyspark.SparkContext._gateway
    try:
        if gateway.proc:
            assert listening(gateway.proc.pid) == {"127.0.0.1"}
        yield session
    finally:
        session.stop()
        if own_jvm:
            _end_jvm(pyspark.SparkContext)


def _end_jvm(context):
    if gateway := context._gateway:
        gateway.shutdown()
        gateway.proc.stdin.close()  # which tells it that Python has gone
        gateway.proc.wait()
        context._gateway = context._jvm = None


@contextlib.contextmanager
def s3_server(folder):
    """SeaweedFS with a bucket named "data". Gives fsspec's storage options for it."""
    s3fs = pytest.importorskip("s3fs", reason="s3fs is not installed")
    weed = os.environ.get("MRPATTERNS_WEED") or shutil.which("weed")
    if not weed:
        pytest.skip("SeaweedFS is absent: put `weed` on PATH, or its path in MRPATTERNS_WEED")
    identities = [
        {"name": key, "credentials": [{"accessKey": key, "secretKey": SECRET}], "actions": actions}
        for key, actions in {KEY: ["Read", "Write", "List"], "DUMMYADMIN": ["Admin"]}.items()
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    parts = ["s3", "master", "volume", "filer"]
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.electionTimeout": "200ms",
        "master.heartbeatInterval": "50ms",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 32,
        "filer": "true",
        "filer.localSocket": "filer.sock",
        "s3": "true",
        "s3.config": "s3.json",
        "s3.ip.bind": "127.0.0.1",
        "s3.localSocket": "s3.sock",
        "s3.port.iceberg": 0,
    }
    options = {
        "key": KEY,
        "secret": SECRET,
        "endpoint_url": f"http://127.0.0.1:{ports['s3.port']}",
        "client_kwargs": {"region_name": "us-east-1"},
    }
    command = [weed, "server", *(f"-{name}={value}" for name, value in flags.items())]
    # To grow a second volume, a new master would wait 15 s for more servers.
    (folder / "master.toml").write_text("[master.volume_growth]\ncopy_1 = 1\n")
    with (
        pytest.MonkeyPatch.context() as patch,
        open(folder / "log", "wb") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        try:
            wait_until(lambda: server.poll() is not None or _accepts(ports["s3.port"]))
            assert server.poll() is None, (folder / "log").read_text()
            assert listening(server.pid) == {"127.0.0.1"}
            s3fs.S3FileSystem(**options | {"key": "DUMMYADMIN"}).mkdir("data")
            yield options
        finally:
            sockets = (
                psutil.Process(server.pid).net_connections("unix") if not server.poll() else []
            )
            server.kill()
            for path in {found.laddr for found in sockets if found.laddr}:
                (folder / path).unlink(missing_ok=True)  # it has no flag to keep some out of /tmp


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def _accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
