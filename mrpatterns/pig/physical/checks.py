"""What a script's actions would do to each other's files, found before any of them runs."""

from __future__ import annotations

import fnmatch
from collections.abc import Sequence

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.logical import nodes

_MAY_MAKE_FILES = ("sh", "cp", "mv", "getmerge", "touch", "mkdir")


def _overlap(one: str, other: str) -> bool:
    """Whether one path is the other or is inside it. The first may be a glob."""
    parts = zip(one.rstrip("/").split("/"), other.rstrip("/").split("/"), strict=False)
    return all(ours == theirs or fnmatch.fnmatchcase(theirs, ours) for ours, theirs in parts)


def _inputs(relation: nodes.Relation) -> list[str]:
    loads = [each for each in nodes.lineage(relation) if isinstance(each, nodes.Load)]
    return [path for load in loads for path in load.paths]


def reads(relation: nodes.Relation, path: str) -> bool:
    return any(_overlap(read, path) for read in _inputs(relation))


def check_free(store: nodes.Store) -> None:
    if plan.Location.of(store.path).exists():
        raise mr.Error(
            f"{store.path} exists, and STORE never replaces it. Choose another folder, or remove "
            "it first with rmf."
        )


def check_outputs(actions: Sequence[nodes.Action]) -> None:
    """Refuse at once a STORE into a folder that exists, unless an earlier command removes it."""
    stored: list[str] = []
    freed: list[str] = []
    for action in actions:
        if isinstance(action, nodes.Command) and action.name == "sh":
            return
        if isinstance(action, nodes.Command) and action.name in ("rm", "mv"):
            freed += action.arguments
        if isinstance(action, nodes.Store) and not any(_overlap(p, action.path) for p in freed):
            with action.statement.blamed():
                check_free(action)
                if any(_overlap(path, action.path) for path in stored):
                    raise mr.Error(f"An earlier STORE also writes to {action.path}.")
            stored.append(action.path)


def check_removals(actions: Sequence[nodes.Action]) -> None:
    """Refuse to remove an input that has yet to be read, since the script could only fail."""
    removed: dict[str, nodes.Command] = {}
    for action in actions:
        match action:
            case nodes.Command(name="rm"):
                removed |= dict.fromkeys(action.arguments, action)
            case nodes.Command() if action.name in _MAY_MAKE_FILES:
                removed.clear()
            case nodes.Show(verb="dump" | "illustrate"):
                _check_not_removed(action.relation, removed)
            case nodes.Store():
                _check_not_removed(action.relation, removed)
                for made_again in [path for path in removed if _overlap(path, action.path)]:
                    del removed[made_again]


def _check_not_removed(relation: nodes.Relation, removed: dict[str, nodes.Command]) -> None:
    for read in _inputs(relation):
        for path, command in removed.items():
            if _overlap(path, read) and path.rstrip("/").count("/") <= read.count("/"):
                raise command.statement.error(
                    f"This would remove {read} before the script has read it. A LOAD is read only "
                    "by a STORE or a DUMP, so remove the input after those."
                )
