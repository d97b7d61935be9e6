"""A plan as `explain` shows it."""

from __future__ import annotations

from collections.abc import Sequence

from mrcore.planner.explain import PlannedStage


class Explanation(str):
    """Text that shows as itself at a prompt."""

    stages: Sequence[PlannedStage]

    @classmethod
    def of(cls, stages: Sequence[PlannedStage]) -> Explanation:
        lines = []
        for stage in stages:
            after = f", after {', '.join(map(str, stage.after))}" if stage.after else ""
            lines.append(
                f"stage {stage.number}: {stage.tasks} task{'s' * (stage.tasks != 1)}{after}"
            )
            lines += [f"  {flow}" for flow in stage.flows]
            lines += [f"  - {note}" for note in stage.notes]
        text = cls("\n".join(lines) or "nothing to run: the records are stored")
        text.stages = stages
        return text

    def __repr__(self) -> str:
        return str(self)
