"""Which of a lesson's cells the PDF prints."""

import ast

from tools.lesson import Lesson
from tools.parts import Code, Exercise


def defined(source: str) -> set[str]:
    """The functions and classes at the top level of a cell."""
    kinds = ast.FunctionDef | ast.ClassDef
    return {node.name for node in ast.parse(source).body if isinstance(node, kinds)}


def used(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def printed_code(post: Lesson) -> list[Code]:
    """Code that only draws is left out, unless later code that is printed needs what it defines."""
    stubs = [part.stub.source for part in post.each(Exercise) if part.stub]
    needed = {name for source in stubs + post.solution_code for name in used(source)}
    printed: list[Code] = []
    for code in reversed(post.each(Code)):
        if not code.drawing or needed & defined(code.source):
            printed.insert(0, code)
            needed = (needed | used(code.source)) - defined(code.source)
    return printed
