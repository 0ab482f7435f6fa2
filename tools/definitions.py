"""Borrowing a post's own functions and constants, without running the post."""

import ast
from typing import Any

from tools import lesson
from tools.parts import Code, Exercise


def definitions(name: str, *wanted: str) -> dict[str, Any]:
    """Run a post's imports, and its first definition of each function or constant wanted."""
    names: dict[str, Any] = {}
    post = lesson.read(name)
    stubs = [exercise.stub for exercise in post.each(Exercise) if exercise.stub]
    for node in ast.parse("\n".join(code.source for code in post.each(Code) + stubs)).body:
        defined = getattr(node, "name", "")
        if isinstance(node, ast.Assign):
            defined = ast.unparse(node.targets[0])
        if isinstance(node, ast.Import | ast.ImportFrom) or defined in set(wanted) - names.keys():
            exec(ast.unparse(node), names)
    return names
