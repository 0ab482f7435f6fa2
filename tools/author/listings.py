"""Keeping the functions and classes in the posts' `listing` cells the same as those in lib."""

import ast
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from tools import ROOT
from tools.lesson import Lesson
from tools.parts import Code, Part


@dataclass(frozen=True)
class Definition:
    """A function or class at the top level of a file or a cell."""

    name: str
    lines: slice  # its decorators included
    text: str


Library = dict[str, list[str]]  # the text of every definition that has each name


def definitions(source: str) -> list[Definition]:
    found = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(part.lineno for part in [node, *node.decorator_list])
            lines = slice(first - 1, node.end_lineno)
            found.append(Definition(node.name, lines, "\n".join(source.split("\n")[lines])))
    return found


@cache
def read_library(folder: Path = ROOT / "lib") -> Library:
    library = defaultdict(list)
    for path in sorted(folder.rglob("*.py")):
        for definition in definitions(path.read_text("utf-8")):
            library[definition.name].append(definition.text)
    return dict(library)


def original(listed: Definition, library: Library) -> str:
    """Lib's text for a listed definition. Of several with its name, the one most like it."""
    if listed.name not in library:
        raise ValueError(
            f"{listed.name} is in a `listing` cell, and lib has nothing of that name. "
            "Rename it, or move it to an ordinary cell."
        )
    words = listed.text.split()
    return max(
        library[listed.name], key=lambda text: SequenceMatcher(a=words, b=text.split()).ratio()
    )


def rewritten(source: str, library: Library) -> str:
    """A listing cell's source, with lib's text in place of each definition."""
    lines = source.split("\n")
    for listed in reversed(definitions(source)):
        lines[listed.lines] = [original(listed, library)]
    return "\n".join(lines)


def refreshed(lesson: Lesson, library: Library) -> Lesson:
    """The lesson with lib's text in its listings. Their imports and other statements stay."""

    def refresh(part: Part) -> Part:
        if isinstance(part, Code) and "listing" in part.tags:
            return replace(part, source=rewritten(part.source, library))
        return part

    return replace(lesson, parts=tuple(map(refresh, lesson.parts)))
