"""A MkDocs hook that makes the catalog and the API reference from docstrings."""

import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any

from mkdocs.structure.files import File

CATALOG = ["summarization", "filtering", "organization", "joins", "meta"]
MODULES = [*(f"mrpatterns.{name}" for name in [*CATALOG, "stackexchange"]), "mrcore", "mrcore.plan"]


def on_files(files: Any, config: Any) -> Any:
    for name in MODULES:
        path = f"reference/{name.rpartition('.')[2]}.md"
        files.append(File.generated(config, path, content="\n\n".join(page(name))))
    return files


def on_page_markdown(text: str, page: Any, **_: Any) -> str:
    """Links each pattern that the catalog's table names to its entry."""
    for package in CATALOG if page.file.src_uri == "patterns.md" else ():
        for name in importlib.import_module(f"mrpatterns.{package}").__all__:
            link = f"[`{name}`](reference/{package}.md#{name.lower()})"
            text = re.sub(rf"(?<!\[)`{name}`", link, text)
    return text


def page(name: str) -> Iterator[str]:
    module = importlib.import_module(name)
    yield f"# {name}"
    yield from prose(module)
    for member in module.__all__:
        value = getattr(module, member)
        if inspect.ismodule(value) and name == "mrcore.plan":
            yield from entry(f"## {member}", member, value)
            for part in value.__all__:
                yield from entry(f"**{member}.{part}**", part, getattr(value, part))
        elif getattr(value, "__module__", "").startswith("mr"):
            yield from entry(f"## {member}", member, value)
            for method in methods(value, name) if inspect.isclass(value) else ():
                yield from entry(f"**{member}.{method}**", method, getattr(value, method))


def methods(kind: type, module: str) -> list[str]:
    """The documented ones. A pattern's phases are for reading in its source, not for calling."""
    if module.startswith("mrpatterns") and hasattr(kind, "expand"):
        return []
    # `Expression` keeps most of its methods in a base class.
    bases = [base for base in kind.__bases__ if base.__name__ == "Methods"]
    own = {name: value for owner in [kind, *bases] for name, value in vars(owner).items()}
    kinds = (property, classmethod, staticmethod, type(methods))
    public = [name for name in own if not name.startswith("_") and isinstance(own[name], kinds)]
    return [name for name in public if getattr(kind, name).__doc__]


def entry(heading: str, name: str, value: Any) -> Iterator[str]:
    yield heading
    if callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
        bare = [
            parameter.replace(annotation=parameter.empty)
            for parameter in inspect.signature(value).parameters.values()
            if parameter.name != "self"
        ]
        yield f"```py\n{name}{inspect.Signature(bare)}\n```"
    yield from prose(value)


def prose(value: Any) -> Iterator[str]:
    for paragraph in inspect.cleandoc(value.__doc__ or "").split("\n\n"):
        if paragraph.startswith(">>>"):
            yield f"```pycon\n{paragraph}\n```"
        elif paragraph.startswith("Args:"):
            yield re.sub(r"(?m)^    (\w+):", r"- `\1`:", paragraph.removeprefix("Args:\n"))
        else:
            yield re.sub(r"^(Cost|SQL|Pig):", r"**\1:**", paragraph)
