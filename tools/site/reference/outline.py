"""Reading docs/_reference.md, whose opening comment describes its form."""

import re
from dataclasses import dataclass

SECTION = re.compile(r"^(## .*)\n", re.MULTILINE)
ENTRY = re.compile(r"^(#{3,4}) (\S+)(?: from (\S+))?\n", re.MULTILINE)
EXAMPLE = re.compile(r"^```python\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
MEANING = re.compile(r"^- (\w+): (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    level: int  # 3, or 4 for a member of the class above it
    name: str  # as a reader writes it
    id: str  # its anchor on the page
    path: str  # where Python finds it, or an environment's registered name
    text: str  # what to add to its docstring
    meanings: dict[str, str]  # of those fields that have no comment in the source
    example: str


@dataclass(frozen=True)
class Section:
    heading: str
    text: str
    entries: list[Entry]


def read_outline(source: str) -> list[Section]:
    _, *parts = SECTION.split(source)
    return [read_section(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)]


def read_section(heading: str, source: str) -> Section:
    text, *parts = ENTRY.split(source)
    entries = []
    owner = ""
    for start in range(0, len(parts), 4):
        hashes, name, module, body = parts[start : start + 4]
        anchor = f"{module}.{name}" if module else name
        if hashes == "###":
            path = owner = f"lib.{name}" if name.startswith("viz.") else anchor
        else:
            path = f"{owner}.{name.rpartition('.')[2]}"
        examples = EXAMPLE.findall(body)
        if len(examples) != 1:
            raise ValueError(f"{name} has {len(examples)} examples in the reference: give it one.")
        prose = EXAMPLE.sub("", body)
        entry = Entry(
            level=len(hashes),
            name=name,
            id=anchor.replace("/", "-"),
            path=path,
            text=MEANING.sub("", prose).strip(),
            meanings=dict(MEANING.findall(prose)),
            example=examples[0],
        )
        entries.append(entry)
    return Section(heading, text.strip(), entries)
