"""Records what a release promises, in a folder named for its version. A record is never edited.

Run this as a script, with the release's own code and from the root of its checkout:

    PYTHONPATH=. python NEWER/tests/release/record.py NEWER/tests/release/0.2.0

names.json    the names that its manual shows, with their arguments, and the command line's flags
examples.txt  the programs of its README and manual, and the examples of its reference
stored/       what it wrote in each stored format, from the data in `stored.py`
"""

import contextlib
import inspect
import json
import re
import runpy
import shutil
import sys
from pathlib import Path

import stored
import surface

EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
REFERENCE = runpy.run_path("docs/reference.py")
TODAYS_REFERENCE = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "reference.py"))


def entries(module):
    """The Markdown of each entry on a module's page of the reference, by the entry's name."""
    pages = [page for page in REFERENCE.get("PAGES", [module]) if page.split("-")[0] == module]
    text = "\n\n".join(part for page in pages for part in REFERENCE["page"](page))
    _, *parts = re.split(r"(?m)^(?:#{1,3} |\*\*)([\w.]+)(?:\*\*)?$", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def shown_names():
    """Those with an entry in the reference, and those that the manual's code or tables use."""
    listed, texts = set(), [page.read_text() for page in PAGES]
    for module in REFERENCE["MODULES"]:
        listed |= {f"{module}.{name}" for name in entries(module)}
        texts += entries(module).values()
    code = re.findall(r"(?s)```.*?```|`[^`]+`", "\n".join(texts))
    words = set(re.findall(r"\w+", " ".join(code)))

    def is_shown(name):
        owner, _, member = name.rpartition(".")
        if name in listed:
            return True
        if owner.startswith("mrcore.plan"):  # the reference has all that is meant for users
            return False
        if owner in listed and owner.startswith("mrpatterns"):
            module, _, kind = owner.rpartition(".")
            kind = getattr(sys.modules[module], kind)
            if hasattr(kind, "expand") or hasattr(kind, "scan"):  # its phases are for reading
                return member in ("__call__", *inspect.signature(kind).parameters)
        return member.startswith("__") or member in words

    return {name: each for name, each in surface.names().items() if is_shown(name)}


def names_json():
    record = {"names": shown_names(), "abstract": surface.abstract_methods()}
    record["commands"] = {command: surface.flags(command) for command in surface.commands()}
    sections = []
    for title, section in record.items():  # an entry a line, so that it can be searched
        lines = [f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in section.items()]
        sections.append(f' "{title}": {{\n' + ",\n".join(lines) + "\n }")
    return "{\n" + ",\n".join(sections) + "\n}\n"


def programs():
    """A page's examples are one program. Each example of the reference is one of its own."""
    for page in PAGES:
        if found := EXAMPLE.findall(page.read_text()):
            yield page.as_posix(), "\n".join(code for _, code in found)
    for module in REFERENCE["MODULES"]:
        for name, text in entries(module).items():
            for number, (language, code) in enumerate(EXAMPLE.findall(text), 1):
                if language == "pycon":
                    code = TODAYS_REFERENCE["script"](code, module) + "\n"
                yield f"reference: {module} {name} {number}", code


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    shutil.rmtree(folder / "stored", ignore_errors=True)  # from before the release
    (folder / "stored").mkdir(parents=True)
    (folder / "names.json").write_text(names_json())
    sections = [f"## {title}\n\n```python\n{code}```\n" for title, code in programs()]
    (folder / "examples.txt").write_text("\n".join(sections))
    with contextlib.chdir(folder / "stored"):
        stored.write_all(folder.name)
