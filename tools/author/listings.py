"""Rewrite the functions and classes in the posts' `listing` cells from lib.

    python -m tools.author.listings [NAME ...]

Leave out the names for every post. A cell's imports and other statements stay as they are.
"""

import argparse
import ast
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import nbformat

from tools import lessons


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


def read_library(folder: Path = lessons.ROOT / "lib") -> Library:
    library = defaultdict(list)
    for path in sorted(folder.rglob("*.py")):
        for definition in definitions(path.read_text("utf-8")):
            library[definition.name].append(definition.text)
    return dict(library)


def original(listed: Definition, library: Library) -> str:
    """Lib's text for a listed definition. Of several with its name, the one most like it."""
    if listed.name not in library:
        raise LookupError(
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


def update(path: Path, library: Library) -> int:
    """Rewrite a post's listings, and return how many cells changed."""
    notebook = lessons.read(path)
    changed = 0
    for cell in lessons.tagged(notebook, "listing"):
        source = rewritten(cell.source, library)
        changed += source != cell.source
        cell.source = source
    if changed:
        nbformat.write(notebook, path)
    return changed


def main() -> None:
    parser = argparse.ArgumentParser(description="Rewrite the posts' listings from lib.")
    parser.add_argument("posts", nargs="*", type=lessons.post, metavar="NAME")
    library = read_library()
    for path in parser.parse_args().posts or lessons.posts():
        try:
            changed = update(path, library)
        except LookupError as error:
            parser.exit(1, f"{path.stem}: {error}\n")
        if changed:
            print(
                f"{path.stem}: rewrote {changed} cell(s). Check its imports and its prose, "
                f"then run `make posts POSTS={path.stem}`."
            )


if __name__ == "__main__":
    main()
