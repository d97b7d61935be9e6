"""The names and flags that a release's manual shows are still there, and take what they took."""

import functools
import json

import pytest

from mrpatterns import cli
from tests.release import RELEASES, breaks, surface
from tests.support import ROOT

RECORDS = {folder.name: json.loads((folder / "names.json").read_text()) for folder in RELEASES}
HADOOP_FLAGS = """-input -output -mapper -combiner -reducer -numReduceTasks -partitioner -file
    -files -cmdenv -D -jobconf -inputformat -outputformat"""

flags = functools.cache(surface.flags)


def changes(old, new):
    """How a call that fitted the old parameters could fail, or change, with the new ones."""
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            kinds = [each[1] for each in new]
            if kind not in kinds or (kind == "VAR_POSITIONAL" and kinds.index(kind) != place):
                yield f"*{name} is gone or has moved"
        elif name not in now:
            yield f"{name} is gone"
        else:
            new_place, new_kind, new_default = now[name]
            if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
                yield f"{name} was {kind} and is {new_kind}"
            elif kind != "KEYWORD_ONLY" and new_place != place:
                yield f"{name} has moved"
            elif default not in ("required", new_default):
                yield f"the default of {name} was {default} and is {new_default}"
    known = {name for name, _, _ in old}
    for name, kind, default in new:
        if name not in known and default == "required" and not kind.startswith("VAR_"):
            yield f"{name} is new and required"


@pytest.mark.parametrize("release", RECORDS)
def test_every_name_is_still_there_and_takes_what_it_took(release):
    today, faults = surface.names(), []
    for name, old in RECORDS[release]["names"].items():
        if breaks.covers(name):
            continue
        if name not in today:
            faults.append(f"{name} is gone")
        elif old is not None and today[name] is None:
            faults.append(f"{name} can no longer be called")
        elif old is not None:
            faults += [f"{name}: {fault}" for fault in changes(old, today[name])]
    assert not faults, "\n".join([*faults, "If that is meant, list it in breaks.py."])


def test_every_break_has_its_step_in_the_changelog():
    changelog = (ROOT / "CHANGELOG.md").read_text()
    steps = [*breaks.NAMES.values(), *(step for _, _, step in breaks.EDITS)]
    assert [step for step in steps if step not in changelog] == []


@pytest.mark.parametrize("release", RECORDS)
def test_a_users_subclass_needs_no_new_method(release):
    for base, methods in surface.abstract_methods().items():
        assert set(methods) <= set(RECORDS[release]["abstract"][base]), base


@pytest.mark.parametrize("release", RECORDS)
def test_every_flag_is_still_there_and_takes_what_it_took(release):
    for command, old in RECORDS[release]["commands"].items():
        new = flags(command)
        for flag, (takes, _) in old.items():
            if f"{command} {flag}" not in breaks.NAMES:
                assert flag in new, command
                # A flag that can now be repeated still takes one value.
                assert new[flag][0] in (takes, f"tuple[{takes}, ...]"), (command, flag)
        required = {flag for flag, (_, needed) in new.items() if needed}
        assert required <= {flag for flag, (_, needed) in old.items() if needed}, command


def test_streaming_still_takes_hadoops_flags():
    tokens = [token for flag in HADOOP_FLAGS.split() for token in (flag, "value")]
    assert cli.main(["streaming", *tokens, "--help"]) == 0


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        (lambda a, b=1, *, c=None, d=0: 0, True),
        (lambda a=0, b=1, c=None: 0, True),
        (lambda a, b=1: 0, False),
        (lambda a, b=2, *, c=None: 0, False),
        (lambda a, *, b=1, c=None: 0, False),
        (lambda a, d=0, b=1, *, c=None: 0, False),
        (lambda a, b=1, *, c=None, d: 0, False),
    ],
)
def test_the_check_tells_a_break_from_an_addition(new, fits):
    old = surface.parameters(lambda a, b=1, *, c=None: 0)
    assert (not list(changes(old, surface.parameters(new)))) == fits
