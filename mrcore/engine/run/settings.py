"""An engine's settings, checked and with their defaults filled in."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass

from mrcore.engine.plan.planner import Planner
from mrcore.engine.plan.reuse import Reuse
from mrcore.stores.storage import Location

LARGEST_SPLIT = 64 << 20
SMALLEST_SPLIT = 1 << 20
WORKERS_A_STEP, MOST_STEPS = 25, 4
"""On a cluster, the largest split is twice as large from 50 workers, up to four times from 100."""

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
    on_cluster: bool

    def planner(self, workers: int, reuse: Reuse | None = None) -> Planner:
        return Planner(
            lambda size: self.split_size_for(size, workers),
            self.sharers(workers),
            self.partitions,
            self.rewrite,
            reuse,
        )

    def split_size_for(self, size: int, workers: int) -> int:
        """Splits that one buffer holds, and that give every worker the same number of them."""
        if self.split_size:
            return self.split_size
        largest = max(min(LARGEST_SPLIT, self.memory // 4), SMALLEST_SPLIT)
        if self.on_cluster:  # the driver starts tasks one by one, so many workers need longer ones
            largest *= min(max(workers // WORKERS_A_STEP, 1), MOST_STEPS)
        rounds = max(math.ceil(size / (largest * workers)), 2 if workers > 1 else 1)
        return max(math.ceil(size / (rounds * workers)), SMALLEST_SPLIT)

    def sharers(self, workers: int) -> int:
        """How many tasks share a small source that a function of each record reads."""
        return 1 if self.split_size else workers

    def shape(self, workers: int) -> list[object]:
        """All that decides, besides the plan, how a run is cut into tasks."""
        return [self.split_size or [self.memory, workers], self.partitions, self.rewrite]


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
