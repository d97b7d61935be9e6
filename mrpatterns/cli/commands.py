"""The commands, and the choice among them."""

from __future__ import annotations

from typing import Annotated, Any

from cyclopts import App, Parameter

from mrcore.plan import format_size
from mrpatterns import stackexchange
from mrpatterns.cli import catalog
from mrpatterns.cli.engines import Running
from mrpatterns.cli.file_commands import add_file_commands
from mrpatterns.cli.inputs import Reading
from mrpatterns.cli.messages import printable, say
from mrpatterns.cli.option_values import listed
from mrpatterns.cli.options import DASH, gather, section, with_parameters
from mrpatterns.cli.run import add_pattern

_RUN = """Run a pattern on files.

`mrpatterns list` shows the patterns, and `mrpatterns run PATTERN --help` the options of one."""


def dispatch(tokens: list[str]) -> None:
    app = App(
        "mrpatterns",
        help="The MapReduce design patterns, on your files.",
        version=_version,
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        help_format="plaintext",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    runner = App("run", help=_RUN, usage="Usage: mrpatterns run PATTERN FILE... [OPTIONS]")
    app.command(runner)
    if tokens[:1] == ["run"] and tokens[1:] and not tokens[1].startswith("-"):
        tokens = ["run", *add_pattern(runner, tokens[1], tokens[2:])]
    else:
        from mrpatterns.cli.mrjob import add_mrjob
        from mrpatterns.cli.pig import add_pig
        from mrpatterns.cli.pipes import add_pipes
        from mrpatterns.cli.streaming import add_streaming

        # These have another program's flags, and take them out before Cyclopts looks.
        others = {
            "streaming": add_streaming,
            "pipes": add_pipes,
            "pig": add_pig,
            "mrjob": add_mrjob,
        }
        for name, add in others.items():
            if tokens[:1] == [name]:
                tokens = [name, *add(app, tokens[1:])]
            else:
                add(app, [])
        cache = App("cache", help="Show or clear the unpacked archives.", default_command=show)
        cache.command(show)
        cache.command(clear)
        app.command(cache)
        app.command(list_patterns, "list")
        app.command(generate)
        shared = [*section(Reading, "input"), *section(Running, "engine")]
        app.command(with_parameters(bloom, shared))
        add_file_commands(app, shared)
    if tokens[:1] in (["run"], ["bloom"], ["head"], ["schema"], ["convert"]):
        tokens = [DASH if token == "-" else token for token in tokens]
    app(tokens)


def list_patterns() -> None:
    """List the patterns that `run` takes."""
    for family in catalog.FAMILIES:
        print(family)
        for name, pattern in catalog.family(family).items():
            print(f"  {name:<22} {catalog.summary(pattern).partition('. ')[0].rstrip('.')}")


def generate(
    folder: str,
    /,
    *,
    posts: int | None = None,
    size: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> None:
    """Write a made-up site as the eight XML files of a dump.

    Args:
        folder: Where the files go.
        posts: The exact number of posts.
        size: Instead, the rough size of all the files, such as 1GB.
        seed: The same seed gives the same bytes.
        overwrite: Replace the tables that are there.
    """
    made = stackexchange.generate(folder, posts=posts, size=size, seed=seed, overwrite=overwrite)
    say(f"Wrote a generated site to {made}")


def bloom(
    *files: str,
    field: str,
    output: Annotated[str, Parameter(alias="-o")],
    capacity: int | None = None,
    error_rate: float = 0.01,
    overwrite: bool = False,
    **shared: Any,
) -> None:
    """Save a Bloom filter of a field's values, for `run bloom-filtering`.

    Args:
        files: The input, as for `run`.
        field: The key: one field, or several between commas.
        output: The file to write.
        capacity: How many distinct keys it is for. By default, as the input needs.
        error_rate: The chance that it holds a key which was not added.
        overwrite: Replace the file.
    """
    from mrpatterns.filtering import BloomFilter

    with gather(Running, shared, "engine").engine():
        dataset = gather(Reading, shared, "input").dataset(files)
        made = BloomFilter.from_dataset(
            dataset, listed([field]), capacity=capacity, error_rate=error_rate
        )
    made.save(output, overwrite)
    say(f"Wrote a filter of {format_size(made.bits // 8)} to {output}")


def show() -> None:
    """Show the cache's folder, and the size of each unpacked archive."""
    folder = stackexchange.cache_folder()
    print(printable(str(folder)))
    for entry in sorted(folder.glob("*.unpacked")):
        size = sum(file.stat().st_size for file in entry.rglob("*") if file.is_file())
        print(f"{format_size(size):>10}  {printable(entry.name)}")


def clear() -> None:
    """Delete the unpacked archives. The archives themselves stay."""
    say(f"Freed {format_size(stackexchange.clear_cache())}")


def _version() -> str:
    from importlib import metadata

    try:
        return f"mrpatterns {metadata.version('mrpatterns')}"
    except metadata.PackageNotFoundError:
        return "mrpatterns (not installed)"
