"""The driver: it plans, runs whatever the rest of the plan must see first, and commits sinks."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from mrcore.base.attempt import BUILT_IN
from mrcore.base.errors import FieldError
from mrcore.base.storage import Location
from mrcore.planner.deferred import ready_defers, worth_keeping
from mrcore.planner.fields import SeenFields
from mrcore.planner.nodes import Node, Scan, Stored, substitute, walk
from mrcore.planner.outputs import ABSENT, Output
from mrcore.planner.rewrite import prune_fields, push_filters
from mrcore.planner.stages import Goal, plan_stages
from mrcore.planner.survey import needs_survey, settled_scans, unsettled_scans
from mrcore.planner.used_fields import Infer, with_used_fields_inferred
from mrcore.readers.watch import InputWatch
from mrcore.runtime.scheduler import Scheduler
from mrcore.runtime.scratch import Scratch
from mrcore.runtime.task import forget_sides


class Driver:
    """One run. `survey` settles the fields of sources, in a run of its own."""

    def __init__(self, scheduler: Scheduler, scratch: Scratch, survey: Infer) -> None:
        self.scheduler, self.scratch, self.survey = scheduler, scratch, survey
        self._known: dict[Hashable, Node] = {}
        self._inputs = InputWatch()
        self._shuffles: list[Location] = []
        self._workers = scheduler.backend.workers  # a cluster may grow, but a journal has one shape

    def run(self, goals: Sequence[Goal]) -> list[Output]:
        with contextlib.ExitStack() as cleanup, contextlib.ExitStack() as undo:
            cleanup.callback(self._clean)
            nodes = walk(goal.node for goal in goals)
            sources = [node.source for node in nodes if isinstance(node, Scan)]
            self.scheduler.backend.preflight(self.scratch.root, sources, self.scheduler.check)
            self._known |= settled_scans([goal.node for goal in goals])
            for goal in goals:
                if goal.sink is not None:
                    node = goal.node
                    goal.sink.begin(None if unsettled_scans(node) else node.schema, node.layout)
                    undo.callback(goal.sink.abort)
            outputs = self._execute(self._resolve(goals))
            for output in outputs:
                if output.sink is not None:
                    receipts = (output.committed[at] for at in range(output.partitions))
                    output.sink.commit([receipt for receipt in receipts if receipt is not ABSENT])
            undo.pop_all()
        return outputs

    def counters(self) -> dict[str, dict[str, int]]:
        """The sums over the committed attempts."""
        totals: Counter[tuple[str, str]] = Counter()
        for task in (task for stage in self.scheduler.stages for task in stage.tasks):
            if task.outcome:
                totals.update(task.outcome.counters)
                totals.update({(BUILT_IN, name): n for name, n in task.outcome.built_in.items()})
        groups: dict[str, dict[str, int]] = {}
        for (group, name), count in sorted(totals.items()):
            groups.setdefault(group, {})[name] = count
        return groups

    def _resolve(self, goals: Sequence[Goal]) -> list[Goal]:
        """Expand every `defer`, innermost first, running together those that are ready."""
        while True:
            roots = substitute([goal.node for goal in goals], self._known)
            if not (ready := ready_defers(roots)):
                return [replace(goal, node=root) for goal, root in zip(goals, roots, strict=True)]
            first = [Goal(node, enough=defer.enough) for defer in ready for node in defer.inputs]
            first = list(dict.fromkeys([*first, *map(Goal, worth_keeping(roots, ready))]))
            computed = {}
            for goal, output in zip(first, self._execute(first), strict=True):
                computed[goal] = Stored(output, size=goal.node.size)
                if goal.enough is None and not isinstance(goal.node, Stored):
                    self._known[goal.node.token] = computed[goal]
            for defer in ready:
                inputs = [computed[Goal(node, enough=defer.enough)] for node in defer.inputs]
                plan = defer.function(*inputs)
                self._known = settled_scans([plan]) | self._known | {defer.token: plan}
                if defer.kept is not None and self.scratch.temporary and not self.scheduler.missing:
                    defer.kept[:], self.scratch.keeps = inputs, True

    def _execute(self, goals: Sequence[Goal]) -> list[Output]:
        """Run a plan that has no `defer` in it, on one version of each input file."""
        roots = substitute([goal.node for goal in goals], self._known)
        with self._inputs.over(node.source for node in walk(roots) if isinstance(node, Scan)):
            if self.scheduler.settings.rewrite:
                roots = with_used_fields_inferred(roots, self.survey)
            typed = [replace(goal, node=root) for goal, root in zip(goals, roots, strict=True)]
            return self._run_stages(typed)

    def _run_stages(self, goals: Sequence[Goal]) -> list[Output]:
        scheduler, settings = self.scheduler, self.scheduler.settings
        try:
            roots = self._rewritten(goals)
            stages, outputs = plan_stages(
                [replace(goal, node=root) for goal, root in zip(goals, roots, strict=True)],
                lambda size: settings.split_size_for(size, self._workers),
                settings.partitions,
            )
        except FieldError as error:
            raise self._before_pruning(goals) or error from None
        scans = [node for node in walk(roots) if isinstance(node, Scan)]
        works = [work for stage in stages for work in stage.tasks.values()]
        for output in dict.fromkeys(output for work in works for _, output, _ in work.results):
            output.folder = self.scratch.new_folder(output)
            if output.exchange and self.scratch.temporary:
                self._shuffles.append(output.folder)
        records = scheduler.add(stages, fields := SeenFields(walk(roots)))
        python = any(stage.tasks[0].python for stage in records)
        scheduler.backend.prepare(self.scratch.root, [scan.source for scan in scans], python)
        scheduler.run()
        fields.check()
        return outputs

    def _rewritten(self, goals: Sequence[Goal]) -> list[Node]:
        """The plans as they will run, after every survey that they need."""
        while True:
            roots = substitute([goal.node for goal in goals], self._known)
            roots = prune_fields(push_filters(roots)) if self.scheduler.settings.rewrite else roots
            unsettled = [n for n in walk(roots) if isinstance(n, Scan) and needs_survey(n)]
            if not unsettled:
                return roots
            # Sources with no schema go first: knowing theirs may spare the others a survey.
            first = [scan for scan in unsettled if scan.schema is None]
            self._known |= self.survey(first or unsettled, False)

    def _before_pruning(self, goals: Sequence[Goal]) -> FieldError | None:
        """The error in the plans as written, which still have the field that the user meant."""
        try:
            for node in walk(substitute([goal.node for goal in goals], self._known)):
                _ = node.schema
        except FieldError as error:
            return error
        return None

    def _clean(self) -> None:
        forget_sides()
        for folder in [*self._shuffles, self.scheduler.signal_folder]:
            with contextlib.suppress(OSError):
                folder.remove()
