"""An engine's settings, checked and with their defaults filled in."""

from __future__ import annotations

import os
from dataclasses import dataclass

from mrcore.engine.plan.planner import Planner
from mrcore.engine.plan.reuse import Reuse
from mrcore.stores.storage import Location

_QUOTAS = ["/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"]


@dataclass(frozen=True)
class Settings:
    split_size: int | None
    partitions: int | None
    memory: int
    work_dir: Location | None
    attempts: int
    timeout: float | None
    speculation: bool
    max_failed_maps: float
    max_counters: int
    rewrite: bool

    def planner(self, reuse: Reuse | None = None) -> Planner:
        return Planner(self.split_size, self.partitions, self.rewrite, self.memory, reuse)

    def shape(self) -> list[object]:
        """All that decides, besides the plan, how a run is cut into tasks."""
        return [self.split_size, self.partitions, self.rewrite, self.memory]


def cores() -> int:
    """The cores that this process may use, also under a container's quota of CPU time."""
    if any(map(_is_set, _QUOTAS)):
        import loky  # which reads them, and is too slow to import for every job

        return int(loky.cpu_count())
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_set(quota: str) -> bool:
    try:
        with open(quota) as file:
            return file.read(1).isdigit()  # no limit is "max" or "-1"
    except OSError:
        return False
