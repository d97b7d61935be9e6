"""An attempt under way, as the driver sees it from its heartbeat."""

from __future__ import annotations

from dataclasses import dataclass

from mrcore.clusters.hosts import Names
from mrcore.engine.run.history import AttemptReport
from mrcore.engine.run.task import TaskAttempt
from mrcore.engine.run.task_record import TaskRecord

LONGEST_START = 30.0
"""An attempt that has shown no sign of life for so many seconds straggles too."""


@dataclass(eq=False)
class Running:
    """Times are seconds from the start of the run."""

    task: TaskRecord
    attempt: TaskAttempt
    report: AttemptReport
    checked: float
    """When its heartbeat was last read for the timeout."""
    beat: bytes | None = None
    progressed: float = 0.0
    first_seen: float | None = None
    answered_from: Names = frozenset()
    """Its host, once a cluster's worker has answered."""

    def host(self) -> Names:
        """Where it runs or ran. Without an answer from its worker, its heartbeat may tell."""
        signals = self.attempt.signals
        if self.answered_from or not signals:
            return self.answered_from
        if not signals.heard:
            signals.last_beat(wait=1)
        return frozenset(signals.heard.get("host", ()))

    def time_at_work(self, now: float) -> float:
        """How long it has been seen to run, without the time its worker took to start.

        On a busy machine, every new worker would otherwise lose to a copy and be killed.
        """
        signals, age = self.attempt.signals, now - self.report.start
        if not (signals and signals.timeout) or age > LONGEST_START:
            return age
        if self.first_seen is None and signals.last_beat() is not None:
            self.first_seen = now
        return 0 if self.first_seen is None else now - self.first_seen

    def has_timed_out(self, now: float) -> bool:
        """Whether its heartbeat has not changed for the whole timeout."""
        signals = self.attempt.signals
        if not (signals and signals.timeout) or now - self.checked <= signals.timeout / 8:
            return False
        beat, self.checked = signals.last_beat(), now
        if beat != self.beat or beat is None:
            self.beat, self.progressed = beat, now
        return now - self.progressed > signals.timeout
