"""A MkDocs hook that makes the catalog and the API reference, and adds the changelog."""

import ast
import doctest
import importlib
import inspect
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

CHANGELOG = Path(__file__).parents[1] / "CHANGELOG.md"
CATALOG = ["summarization", "filtering", "organization", "joins", "meta"]
LINKED = [*(f"mrpatterns.{name}" for name in [*CATALOG, "stackexchange"]), "mrcore"]
MODULES = [*LINKED, "mrcore.plan"]
PAGES = [*MODULES, "mrcore.plan-helpers"]

PLAN = {
    "The phases": "keep add_fields tag shuffle reduce_groups cogroup map_partitions defer",
    "What a phase is given": "Groups Members Task",
    "Partitioners": "HashPartitioner RangePartitioner",
    "Other phases": "with_position with_place take_first scan_partitions zip_records Matcher",
    "Planning from the data": "after_counting after_averaging measure loop cached",
    "What is known of a dataset": "known_schema source_size reducers_for annotate layout_of",
}
"""The sections of the page of `mrcore.plan`. Its other names are on the page of helpers."""

PLUMBING = (
    "Location publish locked fingerprint Write as_expression format_size parse_size"
    " blame guard_formulas redact binary present warn numbered"
)
"""The names in `mrcore.plan` that a pattern's author hardly needs. They get no entry."""

ALIASES = {"mr": "mrcore", "np": "numpy", "pa": "pyarrow"}
SAME_ARGUMENTS = re.compile(r"The (?:other )?arguments are those of `(\w+)`\.")


def on_files(files: Any, config: Any) -> Any:
    for module in PAGES:
        content = "\n\n".join(page(module))
        files.append(File.generated(config, f"reference/{file_of(module)}", content=content))
    changelog = CHANGELOG.read_text(encoding="utf-8").replace("](docs/", "](")
    files.append(File.generated(config, "changelog.md", content=changelog))
    return files


def on_page_markdown(text: str, page: Any, **_: Any) -> str:
    # GitHub needs a backslash before a bar in a table's code, and MkDocs would show it.
    text = re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\|", "|"), text)
    text = text.replace("](../CHANGELOG.md", "](changelog.md")
    if page.file.src_uri == "patterns.md":
        return linked(text, "reference/")
    if page.file.src_uri.startswith("reference/"):
        return linked(text, "")
    return text


def on_page_content(html: str, **_: Any) -> str:
    """Let a long name in a table, such as a path or a property, wrap after a dot or a slash."""

    def with_breaks(code: re.Match[str]) -> str:
        return re.sub(r"(?<=\w[./])(?=[a-z_]{4})", "<wbr>", code[0])

    def in_table(table: re.Match[str]) -> str:
        return re.sub(r"(?<=<code>)[^<]{24,}", with_breaks, table[0])

    return re.sub(r"(?s)<table>.*?</table>", in_table, html)


def on_post_build(config: Any) -> None:
    """Tag each pattern with the words of its name, so that "skew join" finds `SkewJoin` first."""
    path = Path(config["site_dir"], "search", "search_index.json")
    index = json.loads(path.read_text(encoding="utf-8"))
    catalog = tuple(f"reference/{name}.html#" for name in CATALOG)
    for section in index["docs"]:
        if section["location"].startswith(catalog):
            section["tags"] = [" ".join(re.findall("[A-Za-z][a-z]*", section["title"])).lower()]
    path.write_text(json.dumps(index), encoding="utf-8")


def linked(text: str, folder: str) -> str:
    """The text with a link to the entry of each class or function that it names in backticks."""
    for module in LINKED:
        for name in importlib.import_module(module).__all__:
            if (
                name[0].isupper() or "_" in name
            ):  # a plain word, such as `field`, may be an argument
                link = f"[`{name}`]({folder}{file_of(module)}#{name.lower()})"
                text = re.sub(rf"(?<!\[)`{name}`", link, text)
    return text


def file_of(module: str) -> str:
    return module.rpartition(".")[2] + ".md"


def page(name: str) -> Iterator[str]:
    if name == "mrcore.plan-helpers":
        yield from plan_helpers()
        return
    module = importlib.import_module(name)
    yield f"# {name}"
    yield from prose(module, name)
    if name != "mrcore.plan":
        yield from entries(name, module.__all__, "##")
        return
    yield "The functions that you give to a phase work on batches, with [helpers](plan-helpers.md)."
    for section, members in PLAN.items():
        yield f"## {section}"
        yield from entries(name, members.split(), "###")


def plan_helpers() -> Iterator[str]:
    yield "# mrcore.plan: array helpers"
    yield "For the functions that you give to [a phase](plan.md): batches, keys and arithmetic."
    elsewhere = " ".join([*PLAN.values(), PLUMBING]).split()
    members = importlib.import_module("mrcore.plan").__all__
    yield from entries("mrcore.plan", [name for name in members if name not in elsewhere], "##")


def entries(name: str, members: list[str], level: str) -> Iterator[str]:
    for member in members:
        value = getattr(importlib.import_module(name), member)
        if inspect.ismodule(value) and name == "mrcore.plan":
            yield from entry(f"{level} {member}", value, value.__name__)
            for part in value.__all__:
                yield from entry(f"**{member}.{part}**", getattr(value, part), value.__name__)
        elif getattr(value, "__module__", "").startswith("mr"):
            yield from entry(f"{level} {member}", value, name)
            for method in methods(value, name) if inspect.isclass(value) else ():
                yield from entry(f"**{member}.{method}**", getattr(value, method), name)


def methods(kind: type, module: str) -> list[str]:
    """The documented ones. A pattern's phases are for reading in its source, or overriding."""
    if module.startswith("mrpatterns") and (hasattr(kind, "expand") or hasattr(kind, "scan")):
        return []
    # `Expression` keeps most of its methods in a base class.
    bases = [base for base in kind.__bases__ if base.__name__ == "Methods"]
    own = {name: value for owner in [kind, *bases] for name, value in vars(owner).items()}
    kinds = (property, classmethod, staticmethod, type(methods))
    public = [name for name in own if not name.startswith("_") and isinstance(own[name], kinds)]
    return [name for name in public if getattr(kind, name).__doc__]


def entry(heading: str, value: Any, module: str) -> Iterator[str]:
    yield heading
    if callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
        bare = [
            parameter.replace(annotation=parameter.empty)
            for parameter in inspect.signature(value).parameters.values()
            if parameter.name != "self"
        ]
        name = heading.strip("#* ").rpartition(".")[2]
        yield f"```py\n{name}{inspect.Signature(bare)}\n```"
    yield from prose(value, module)


def paragraphs(value: Any) -> list[str]:
    return inspect.cleandoc(value.__doc__ or "").split("\n\n")


def prose(value: Any, module: str) -> Iterator[str]:
    shares_arguments = any(map(SAME_ARGUMENTS.fullmatch, paragraphs(value)))
    for paragraph in paragraphs(value):
        if paragraph.startswith(">>>"):
            yield f"```python\n{script(paragraph, module)}\n```"
        elif paragraph.startswith("Args:") and shares_arguments:
            continue  # they are listed with the shared ones
        elif paragraph.startswith("Args:") or SAME_ARGUMENTS.fullmatch(paragraph):
            listed = arguments(value, module).items()
            yield "\n".join(f"- `{name}`: {meaning}" for name, meaning in listed)
        else:
            yield re.sub(r"^(Cost|See also|SQL|Pig):", r"**\1:**", paragraph)


def arguments(value: Any, module: str) -> dict[str, str]:
    """What each argument means, also where a docstring refers to another for some of them."""
    shared, own = {}, {}
    for paragraph in paragraphs(value):
        if same := SAME_ARGUMENTS.fullmatch(paragraph):
            shared = arguments(getattr(importlib.import_module(module), same[1]), module)
        elif paragraph.startswith("Args:"):
            unwrapped = re.sub(r"\n {8}", " ", paragraph)
            own = dict(re.findall(r"(?m)^    (\w+): (.*)", unwrapped))
    return shared | own


def script(session: str, module: str) -> str:
    """A doctest as a script that runs as pasted: with its imports, and its output in comments."""
    imports, steps = [], []
    for example in doctest.DocTestParser().get_examples(session):
        source = example.source.rstrip()
        if source.startswith(("import ", "from ")):
            imports.append(source)
        elif example.want:
            steps += [printing(source, example.want), textwrap.indent(example.want.rstrip(), "# ")]
        else:
            steps.append(source)
    imports += imports_for("\n".join(imports + steps), module)
    imports.sort(key=lambda line: (line.startswith("from "), line))
    return "\n".join([*imports, "", *steps]).strip()


def printing(source: str, output: str) -> str:
    """The statement, made to print what the interactive prompt shows of its last value."""
    last = ast.parse(source).body[-1]
    while hasattr(last, "body"):
        last = last.body[-1]
    shown = ast.get_source_segment(source, last) or ""
    if shown.startswith("print(") or shown.endswith(".show()"):
        return source
    value = f"({shown})" if isinstance(getattr(last, "value", None), ast.Tuple) else shown
    value = f"repr({value})" if output.startswith(("'", '"')) else value
    return source.removesuffix(shown) + f"print({value})"


def imports_for(code: str, module: str) -> list[str]:
    """What a doctest takes for granted, as it runs with the globals of its own file."""
    used, defined = set(), set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name)
    needed = used - defined
    lines = [f"import {ALIASES[alias]} as {alias}" for alias in needed & ALIASES.keys()]
    for home in module, "mrcore", "mrcore.plan":
        if names := needed.intersection(importlib.import_module(home).__all__):
            lines.append(f"from {home} import {', '.join(sorted(names))}")
            needed -= names
    return lines
