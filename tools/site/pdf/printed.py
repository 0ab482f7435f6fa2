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
    """Code that only draws is left out, unless printed code uses a function that only it has."""
    cells = post.each(Code)
    printed = [code for code in cells if not code.drawing]
    exercises = [part.stub.source for part in post.each(Exercise) if part.stub] + post.solution_code
    while True:
        text = "\n".join([*(code.source for code in printed), *exercises])
        missing = used(text) - defined(text)
        wanted = [code for code in cells if missing & defined(code.source)]
        if not wanted:
            return printed
        printed += wanted
