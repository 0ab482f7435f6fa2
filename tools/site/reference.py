"""The reference for `lib`, from its docstrings."""

import ast
from collections.abc import Iterator

from tools import lessons

LIB = lessons.ROOT / "lib"
# The exercises' checks hold the answers, and the command line has a page of its own.
SECTIONS = {
    "Playing and remembering": "[a-z]*.py",
    "Environments": "envs/[a-z]*.py",
    "Learners": "agents/[a-z]*.py",
    "Figures and replays": "viz/[a-z]*.py",
    "Probes": "exercises/probes.py",
}
# Of lib/runs, only what `lib` exports, and the objects that those return.
EXPORTED = {
    "start": ["train", "last_run"],
    "training": ["Run"],
    "settings": ["Recipe"],
    "policy": ["GreedyPolicy"],
    "checkpoints": ["load_policy"],
    "study": ["run_study"],
    "tables": ["load_study"],
    "comparison": ["compare", "Comparison"],
    "files": ["load_record"],
}


def signature(node: ast.FunctionDef | ast.ClassDef, lines: list[str]) -> str:
    """How it is called. A class with no `__init__` shows its fields, with their comments."""
    if isinstance(node, ast.FunctionDef):
        if any(ast.unparse(decorator) == "property" for decorator in node.decorator_list):
            return node.name
        result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        return f"{node.name}({ast.unparse(node.args).removeprefix('self').lstrip(', ')}){result}"
    for part in node.body:
        if isinstance(part, ast.FunctionDef) and part.name == "__init__":
            return signature(part, lines).replace("__init__", node.name).removesuffix(" -> None")
    fields = [lines[part.lineno - 1] for part in node.body if isinstance(part, ast.AnnAssign)]
    return "\n".join([f"class {node.name}", *fields])


def entries(body: list[ast.stmt], lines: list[str], owner: str = "") -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            text = ast.get_docstring(node) or ""
            if text or any("dataclass" in ast.unparse(d) for d in node.decorator_list):
                yield f"```{{.python .signature}}\n{owner}{signature(node, lines)}\n```\n\n{text}"
            if isinstance(node, ast.ClassDef):
                yield from entries(node.body, lines, f"{node.name}.")


def reference() -> str:
    parts = ["## Training, saving and studies"]
    for module, names in EXPORTED.items():
        source = (LIB / "runs" / f"{module}.py").read_text("utf-8")
        defined = {getattr(node, "name", None): node for node in ast.parse(source).body}
        parts.append(f"### `{names[0]}`")
        parts += entries([defined[name] for name in names], source.splitlines())
    for title, pattern in SECTIONS.items():
        parts.append(f"## {title}")
        for path in sorted(LIB.glob(pattern)):
            source = path.read_text("utf-8")
            tree, name = ast.parse(source), ".".join(path.relative_to(LIB).with_suffix("").parts)
            parts += [f"### `lib.{name}`", ast.get_docstring(tree) or ""]
            parts += entries(tree.body, source.splitlines())
    return "\n\n".join(parts) + "\n"
