"""HDFS, YARN and Spark standalone, each of real daemons with small settings."""

import os
import shutil
import subprocess
from pathlib import Path

import fsspec

from tests.clusters.servers import free_ports
from tests.hadoop.daemons import (
    EXAMPLES_JAR,
    JARS,
    LOOPBACK,
    QUICK_START,
    STREAMING_JAR,
    Cluster,
    Daemon,
    Host,
    hadoop,
    java,
    write_settings,
)

__all__ = ["EXAMPLES_JAR", "STREAMING_JAR", "Hdfs", "Host", "SparkStandalone", "Yarn"]

NAMENODE = "org.apache.hadoop.hdfs.server.namenode.NameNode"
DATANODE = "org.apache.hadoop.hdfs.server.datanode.DataNode"
RESOURCE_MANAGER = "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"
NODE_MANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager"


class Hdfs(Cluster):
    """A NameNode with WebHDFS, and a DataNode on each host. `settings` go into hdfs-site.xml."""

    def __init__(self, folder, namenode=LOOPBACK, datanodes=(LOOPBACK,) * 3, settings=()):
        self.folder = folder
        rpc, web = (f"{namenode.address}:{port}" for port in free_ports(2))
        self.url, self.web_url = f"hdfs://{rpc}", f"http://{web}"
        self.core_site = {
            "fs.defaultFS": self.url,
            "hadoop.tmp.dir": folder / "tmp",
            "ipc.client.connect.retry.interval": 200,
            "ipc.client.connect.max.retries": 50,
        }
        self.hdfs_site = {
            "dfs.namenode.http-address": web,
            "dfs.replication": min(len(datanodes), 2),
            "dfs.namenode.fs-limits.min-block-size": 512,
            "dfs.namenode.datanode.registration.ip-hostname-check": "false",
            "dfs.namenode.redundancy.considerLoad": "false",
            "dfs.namenode.safemode.extension": 0,
            "dfs.namenode.edits.noeditlogchannelflush": "true",
            "dfs.heartbeat.interval": 1,
            "dfs.namenode.heartbeat.recheck-interval": 1000,  # a DataNode is dead after 12 s
            **dict(settings),
        }
        self.conf = write_settings(
            folder / "conf", core_site=self.core_site, hdfs_site=self.hdfs_site
        )
        self.namenode = Daemon(
            java(self.conf, "hdfs", NAMENODE), folder / "namenode.log", "RPC up at", namenode
        )
        self.datanodes = [self._datanode(number, host) for number, host in enumerate(datanodes)]
        self.daemons = [self.namenode, *self.datanodes]

    def _datanode(self, number, host):
        folder = self.folder / f"datanode-{number}"
        own = {
            "dfs.datanode.data.dir": folder / "data",
            "dfs.datanode.hostname": host.address,
            "dfs.datanode.address": f"{host.address}:0",
            "dfs.datanode.http.address": f"{host.address}:0",
            "dfs.datanode.ipc.address": f"{host.address}:0",
        }
        write_settings(folder, core_site=self.core_site, hdfs_site=self.hdfs_site | own)
        command = java(folder, "hdfs", DATANODE)
        return Daemon(command, folder / "datanode.log", "Successfully sent block report", host)

    def start(self):
        self.hadoop(NAMENODE, "-format", "-nonInteractive")
        super().start()

    @property
    def fs(self):
        """A client that is not ours. One in fsspec's cache would hang the child of a fork."""
        return fsspec.core.url_to_fs(self.url, skip_instance_cache=True)[0]

    def hadoop(self, *arguments, **options):
        return hadoop(self.conf, "hdfs", *arguments, host=self.namenode.host, **options)


class Yarn(Cluster):
    """A ResourceManager with the queues `default` and `reports`, and one NodeManager."""

    def __init__(self, folder, hdfs, memory_mb=4096):
        self.folder = folder
        self.preloaded = folder / "loopback.so"
        services = [f"resourcemanager{part}" for part in ("", ".scheduler", ".resource-tracker")]
        services += ["resourcemanager.admin", "resourcemanager.webapp"]
        services += ["nodemanager", "nodemanager.localizer", "nodemanager.webapp"]
        addresses = {
            f"yarn.{service}.address": f"127.0.0.1:{port}"
            for service, port in zip(services, free_ports(len(services)), strict=True)
        }
        self.web_url = f"http://{addresses['yarn.resourcemanager.webapp.address']}"
        self.conf = write_settings(
            folder / "conf",
            core_site=hdfs.core_site,
            hdfs_site=hdfs.hdfs_site,
            yarn_site=addresses | self._yarn_site(memory_mb),
            mapred_site=self._mapred_site(),
            capacity_scheduler=self._queues(),
        )
        environment = {
            "LD_PRELOAD": str(self.preloaded),
            "HADOOP_CONF_DIR": str(self.conf),
            "JAVA_HOME": os.environ.get("JAVA_HOME")
            or str(Path(shutil.which("java")).resolve().parents[1]),
        }
        self.daemons = [
            Daemon(java(self.conf, "yarn", main), folder / log, ready, environment=environment)
            for main, log, ready in [
                (RESOURCE_MANAGER, "resourcemanager.log", "Added node"),
                (NODE_MANAGER, "nodemanager.log", "Registered with ResourceManager"),
            ]
        ]

    def _yarn_site(self, memory_mb):
        return {
            "yarn.application.classpath": JARS / "yarn" / "*",
            "yarn.scheduler.minimum-allocation-mb": 128,
            "yarn.resourcemanager.connect.retry-interval.ms": 200,
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 200,
            "yarn.nodemanager.hostname": "127.0.0.1",
            "yarn.nodemanager.resource.memory-mb": memory_mb,
            "yarn.nodemanager.local-dirs": self.folder / "local",
            "yarn.nodemanager.log-dirs": self.folder / "logs",
            "yarn.nodemanager.aux-services": "mapreduce_shuffle",
            "yarn.nodemanager.env-whitelist": "JAVA_HOME,HADOOP_CONF_DIR,PATH,LANG",
            "yarn.nodemanager.admin-env": ",".join(
                [
                    f"LD_PRELOAD={self.preloaded}",
                    "HISTORY_SERVER=127.0.0.1:0",  # of which a job's master only makes a link
                    "JAVA_TOOL_OPTIONS=-Djava.net.preferIPv4Stack=true",
                ]
            ),
            "yarn.nodemanager.container-monitor.enabled": "false",
            "yarn.nodemanager.disk-health-checker.enable": "false",
        }

    def _mapred_site(self):
        return {
            "mapreduce.framework.name": "yarn",
            "mapreduce.application.classpath": JARS / "yarn" / "*",
            "mapreduce.shuffle.port": 0,
            # There is no history server. For a client this is empty, so that it looks for none.
            "mapreduce.jobhistory.address": "${env.HISTORY_SERVER:-}",
            "mapreduce.client.completion.pollinterval": 200,
            "mapreduce.client.progressmonitor.pollinterval": 200,
            "mapreduce.client.submit.file.replication": 1,
            "mapreduce.map.java.opts": f"-Xmx768m {QUICK_START}",
            "mapreduce.reduce.java.opts": f"-Xmx768m {QUICK_START}",
            "yarn.app.mapreduce.am.command-opts": f"-Xmx512m {QUICK_START}",
            "yarn.app.mapreduce.am.resource.mb": 1024,
            "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 200,
        }

    def _queues(self):
        settings = {
            "root.queues": "default,reports",
            "maximum-am-resource-percent": 1,
            "node-locality-delay": -1,
        }
        for queue in "default", "reports":
            settings[f"root.{queue}.capacity"] = 50
            settings[f"root.{queue}.user-limit-factor"] = 2  # so that it can have all, if free
        return {f"yarn.scheduler.capacity.{name}": value for name, value in settings.items()}

    def start(self):
        source = Path(__file__).with_name("loopback.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.preloaded, source], check=True)
        super().start()

    def hadoop(self, *arguments, **options):
        return hadoop(self.conf, "yarn", *arguments, **options)


class SparkStandalone(Cluster):
    """A master, and workers of one core each."""

    def __init__(self, folder, workers=2):
        import pyspark

        (port,) = free_ports(1)
        self.url = f"spark://127.0.0.1:{port}"
        launcher = Path(pyspark.__file__).with_name("bin") / "spark-class"
        environment = {
            "SPARK_HOME": str(launcher.parents[1]),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": str(folder),
            "SPARK_DAEMON_MEMORY": "256m",
            "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_START} -Dspark.master.rest.enabled=false",
        }

        def daemon(name, main, ready, *options):
            command = [launcher, f"org.apache.spark.deploy.{main}", "--host", "127.0.0.1"]
            command += ["--webui-port", 0, *options]
            return Daemon(command, folder / f"{name}.log", ready, environment=environment)

        self.master = daemon("master", "master.Master", "elected leader", "--port", port)
        self.workers = [
            daemon(
                f"worker-{number}",
                "worker.Worker",
                "Successfully registered with master",
                *("--cores", 1, "--memory", "1g", "--work-dir", folder / f"worker-{number}"),
                self.url,
            )
            for number in range(workers)
        ]
        self.daemons = [self.master, *self.workers]
