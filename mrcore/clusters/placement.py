"""Which hosts a cluster is asked to use for an attempt: near its split, and away from failures.

The cluster has the last word. Dask steals work for an idle worker, and Spark waits only so long.
"""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from mrcore.clusters.hosts import Names, names_of
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.tasks import Read
from mrcore.engine.run.collaborators import Placement
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.engine.source import Source
from mrcore.errors import Error

log = logging.getLogger("mrcore")

FAILURES_TO_EXCLUDE = 3
"""A host on which this many different tasks fail in a row gets no more of the run."""


class HostPlacement(Placement):
    """What one run knows of the hosts. `hosts` gives how many attempts each can run at once."""

    def __init__(self, hosts: Callable[[], dict[str, int]]) -> None:
        self._hosts = hosts
        self._near: dict[TaskRecord, list[Names]] = {}
        """The hosts that hold each task's splits, the best first."""
        self._failed_on: dict[TaskRecord, set[str]] = defaultdict(set)
        self._failing: dict[str, set[TaskRecord]] = defaultdict(set)
        """For each host, the tasks that have failed there since the last success."""
        self._excluded: set[str] = set()
        self._sent: Counter[str] = Counter()
        """For each host, how many running attempts asked for that host alone."""
        self._slots: dict[str, int] = {}
        self._matches: dict[Names, str | None] = {}

    def add(self, tasks: Sequence[TaskRecord]) -> None:
        """Ask each source, once, where the splits of these tasks are."""
        reads: dict[int, list[tuple[TaskRecord, Read]]] = defaultdict(list)
        for task in tasks:
            for read in task.plan.splits:
                reads[read.node].append((task, read))
        for of_scan in reads.values():
            found = _ask(of_scan[0][1].source, [read.split for _, read in of_scan])
            for (task, _), hosts in zip(of_scan, found, strict=True):
                if hosts:
                    self._near.setdefault(task, []).extend(map(names_of, hosts))

    def usable(self, workers: int) -> int:
        """How many attempts can run at once, without the excluded hosts."""
        if not self._excluded:
            return workers
        self._refresh()
        usable = sum(self._slots[host] for host in self._without(self._excluded))
        return max(min(workers, usable), 1)

    def choose(self, first: TaskRecord, others: Iterable[TaskRecord]) -> TaskRecord:
        """The first task, unless its split's hosts are all busy and another task's are not."""
        if first in self._near:
            self._refresh()
            if self._hosts_near(first) and not self._has_room_near(first):
                return next(filter(self._has_room_near, others), first)
        return first

    def place(self, task: TaskRecord, attempt: Attempt, originals: Sequence[Attempt]) -> None:
        """Say where an attempt should run. A straggler's copy stays off the original's host."""
        has_wishes = task in self._near or task in self._failed_on or self._excluded or originals
        if not has_wishes:
            return
        self._refresh()
        unwanted = self._excluded | self._failed_on.get(task, set())
        slow = {self._host(_ran_on(original)) for original in originals}
        usable = self._without(unwanted | slow, unwanted, self._excluded)
        if avoided := self._slots.keys() - usable:
            attempt.prefer = tuple(usable)
            attempt.avoid = frozenset().union(*map(names_of, avoided))
        if near := self._hosts_near(task):
            with_room = (host for host in near if host in usable and self._room(host) > 0)
            host = next(with_room, None) or max(usable, key=self._room)
            attempt.prefer = (host,)
        if len(attempt.prefer) == 1:
            self._sent[attempt.prefer[0]] += 1

    def ended(self, attempt: Attempt) -> None:
        if len(attempt.prefer) == 1:
            self._sent[attempt.prefer[0]] -= 1

    def succeeded(self, task: TaskRecord, attempt: Attempt, outcome: Outcome) -> None:
        if task in self._near:
            is_local = any(attempt.host & names for names in self._near[task])
            outcome.built_in["DATA_LOCAL_MAPS"] = int(is_local)
        if self._failing and (host := self._host(attempt.host)):
            self._failing.pop(host, None)

    def failed(self, task: TaskRecord, attempt: Attempt, error: Error) -> None:
        """No more than half of the hosts are excluded, since the job itself may be at fault."""
        self._refresh()
        if not self._slots or (host := self._host(_ran_on(attempt))) is None:
            return
        self._failed_on[task].add(host)
        self._failing[host].add(task)
        keeps_failing = len(self._failing[host]) >= FAILURES_TO_EXCLUDE
        can_be_spared = len(self._excluded & self._slots.keys()) < len(self._slots) // 2
        if keeps_failing and can_be_spared and host not in self._excluded:
            self._excluded.add(host)
            message = "Host %s gets no more tasks of this run, as %d in a row failed on it: %s"
            log.warning(message, host, FAILURES_TO_EXCLUDE, error)

    def has_untried_host(self, task: TaskRecord) -> bool:
        tried = self._failed_on.get(task)
        return bool(tried and self._slots.keys() - tried - self._excluded)

    def _refresh(self) -> None:
        if (slots := self._hosts()) != self._slots:
            self._slots, self._matches = slots, {}

    def _host(self, names: Names) -> str | None:
        """The cluster's name for the host with these names. None unless exactly one matches."""
        if names not in self._matches:
            matches = [host for host in self._slots if names & names_of(host)]
            self._matches[names] = matches[0] if len(matches) == 1 else None
        return self._matches[names]

    def _without(self, *unwanted: Iterable[str | None]) -> list[str]:
        """The hosts less the first set. If none would be left, less the next set, and so on."""
        for hosts in map(set, unwanted):
            if usable := [host for host in self._slots if host not in hosts]:
                return usable
        return list(self._slots)

    def _hosts_near(self, task: TaskRecord) -> list[str]:
        return [host for names in self._near.get(task, ()) if (host := self._host(names))]

    def _has_room_near(self, task: TaskRecord) -> bool:
        tried = self._failed_on.get(task, ())
        return any(self._room(host) > 0 and host not in tried for host in self._hosts_near(task))

    def _room(self, host: str) -> int:
        return 0 if host in self._excluded else self._slots[host] - self._sent[host]


def _ran_on(attempt: Attempt) -> Names:
    """Where an attempt runs or ran. Until its worker has answered, its heartbeat may tell."""
    if attempt.host or not attempt.heartbeat:
        return attempt.host
    if not attempt.heartbeat.heard:
        attempt.heartbeat.last_beat(wait=1)
    return frozenset(attempt.heartbeat.heard.get("host", ()))


def _ask(source: Source, splits: Sequence[object]) -> Sequence[Sequence[str]]:
    found = list(source.preferred_hosts(splits))
    if len(found) != len(splits) or any(isinstance(hosts, str) for hosts in found):
        raise Error(f"{source}.preferred_hosts must return a list of hosts for each split.")
    return found
