"""What a run did, stage by stage."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class AttemptReport:
    """One attempt at a task. Times are seconds from the start of the run."""

    task: int
    start: float
    end: float | None = None
    outcome: str = "running"
    """Then "committed", "failed", "timed out", "input lost", "stopped" or "declined"."""
    speculative: bool = False
    worker: str = ""


@dataclass
class StageReport:
    """The record of a stage. Only the committed attempt of each task counts in its figures."""

    name: str
    tasks: int
    reduces: bool = False
    """Whether it reads a shuffle."""
    tasks_done: int = 0
    tasks_resumed: int = 0
    """Those that an earlier run had committed."""
    records_in: int = 0
    bytes_in: int = 0
    records_shuffled: int = 0
    bytes_shuffled: int = 0
    records_out: int = 0
    bytes_out: int = 0
    """As the records decode, and not as a sink encodes them."""
    seconds: float = 0.0
    loads: list[int] = field(default_factory=list, repr=False)
    """The records that each task read."""
    attempts: list[AttemptReport] = field(default_factory=list, repr=False)
    round: int | None = None
    """The round of a loop that it is in, from 1."""
    records_so_far: int = field(default=0, repr=False, compare=False)
    """While progress is shown: about how many records have passed, in running tasks too."""
