"""The book's PDF: the posts as one Markdown document, set by Quarto's Pandoc and Typst.

Paper cannot fold, so the hints, answers and solutions move to the back. A video becomes its still.
"""

import json
import re
import shutil
import tempfile
from pathlib import Path

from nbformat import NotebookNode

from tools import lessons
from tools.bootstrap import run
from tools.release.address import ADDRESS
from tools.site import media

TEMPLATE = lessons.ROOT / "assets" / "book" / "pdf.typ"


def typst(code: str) -> str:
    return f"`{code}`{{=typst}}"


def picture(encoded: str, alt: str, caption: str = "") -> str:
    path = media.save(encoded, ".png", "/")
    start = f"#picture({json.dumps(path)}, {json.dumps(alt, ensure_ascii=False)})["
    return f"{typst(start)}{caption}{typst(']')}"


def code(cell: NotebookNode) -> list[str]:
    """A cell and what it showed. Code that only draws is left out, as the site folds it."""
    options = lessons.options(cell)
    parts = [] if options.get("code-fold") else [f"```python\n{lessons.code(cell)}\n```"]
    for output in cell.outputs if "answer" not in cell.metadata.get("tags", []) else []:
        if "image/png" in output.get("data", {}):
            still = "*A still from a video.* " * ("text/html" in output.data)
            caption = still + re.sub(r"([*_$<\[])", r"\\\1", options["fig-cap"])
            parts.append(picture(lessons.picture(cell), options["fig-alt"], caption))
        else:
            text = output.get("text") or output.data["text/plain"]
            parts.append(f"```output\n{text.rsplit(chr(13), 1)[-1].rstrip()}\n```")
    return parts


def chapter(path: Path, number: int, hints: list[str], answers: list[str]) -> list[str]:
    """A lesson's text. What it hides is added to `hints` and `answers`."""
    notebook, parts = ADDRESS.stamp(lessons.read(path), path.stem), []
    title = f"{number}. {lessons.heading(notebook)[0]}"
    notebook.cells[0].source = (
        f"# {title} {{#{path.stem}}}\n\n" + notebook.cells[0].source.split("\n\n", 1)[1]
    )
    hints.append(f"## {title} {{.unlisted #hints-{number}}}")
    answers.append(f"## {title} {{.unlisted #answers-{number}}}")
    pages = {name: typst(f'#ref(<{name}-{number}>, form: "page")') for name in ("hints", "answers")}
    label = ""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            parts += [] if "setup" in tags else code(cell)
            continue
        text, folds = lessons.FOLD.sub("", cell.source).strip(), lessons.FOLD.findall(cell.source)
        if "question" in tags:
            answers.append(re.findall(r"\*\*Question \d+\.\*\*", text)[0])
            answers.append("\n".join(f"{choice[0]}.  {why}" for choice, why in folds))
            text += "\n\n" + "\n".join(f"{choice[0]}.  {choice[3:]}" for choice, _ in folds)
        elif "exercise" in tags:
            label = f"**{text.splitlines()[0].removeprefix('### ')}.**"
            hints.append(f"{label} {folds[0][1]}")
        elif "solution" in tags:
            answers += [label, folds[0][1]]
        elif text.startswith("## Check yourself"):
            text = f"## Check yourself\n\nThe answers are on {pages['answers']}."
        elif text.startswith("## Exercises"):
            text += f"\n\nHints are on {pages['hints']}, and solutions follow the answers."
        parts.append(media.EMBEDDED.sub(lambda m: picture(m[2], m[1]), text))
    return parts


def document(appendices: list[str]) -> str:
    parts, hints, answers = [], ["# Hints"], ["# Answers and solutions"]
    for number, path in enumerate(lessons.posts(), start=1):
        parts += chapter(path, number, hints, answers)
    text = "\n\n".join([*parts, *appendices, *hints, *answers])
    return re.sub(r"\(\.\./posts/([\w-]+)\.ipynb\)", r"(#\1)", text)


def write(path: Path, appendices: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, typeset = Path(folder, "book.md"), Path(folder, "book.typ")
        source.write_text(document(appendices), encoding="utf-8")
        shutil.copytree(media.FOLDER, Path(folder, "assets", "media"))
        convert = ["--from=markdown", "--columns=400", f"--template={TEMPLATE}", "-o", str(typeset)]
        run("quarto", ["pandoc", str(source), "--fail-if-warnings", *convert])
        run("quarto", ["typst", "compile", "--ignore-system-fonts", str(typeset), str(path)])
