"""`make book`: the Jupyter Book edition and its PDF, in `_book`, from the stored posts."""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools import lessons
from tools.release.address import ADDRESS
from tools.site import media, pdf

OUT = lessons.ROOT / "_book"
SETTINGS = lessons.ROOT / "assets" / "book"
APPENDICES = ("setup", "notation", "next")


def markdown(text: str) -> str:
    text = lessons.NOTE.sub(
        lambda m: f"````{{admonition}} {m[1]}\n{lessons.unquote(m[2])}\n````", text
    )
    return media.EMBEDDED.sub(lambda m: media.image(media.save(m[2], ".png", "../"), m[1]), text)


def chapter(path: Path) -> NotebookNode:
    notebook, cells = ADDRESS.stamp(lessons.read(path), path.stem), []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = markdown(cell.source)
            continue
        options, picture = lessons.options(cell), media.tag(cell, "../")
        hidden = options.get("code-fold") or cell in lessons.tagged(notebook, "setup")
        cell.source, cell.metadata.tags = lessons.code(cell), ["hide-input"] if hidden else []
        if picture:
            cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
            caption = f'<p class="caption">{html.escape(options["fig-cap"])}</p>'
            cells.append(new_markdown_cell(f"<figure>{picture}{caption}</figure>"))
    notebook.cells = cells
    notebook.metadata.language_info.pygments_lexer = "python"
    return notebook


def appendix(name: str) -> str:
    """A page of the manual as plain Markdown. A link to a page outside the book becomes text."""
    _, front, text = (lessons.ROOT / "docs" / f"{name}.qmd").read_text("utf-8").split("---\n", 2)
    text = re.sub(r"\[([^]]+)\]\([\w-]+\.qmd[^)]*\)", r"\1", text)
    return f"# {yaml.safe_load(front)['title']}\n{text}"


def write_sources(folder: Path, appendices: dict[str, str]) -> None:
    shutil.copytree(SETTINGS, folder, dirs_exist_ok=True)
    (folder / "posts").mkdir()
    (folder / "docs").mkdir()
    for path in lessons.posts():
        nbformat.write(chapter(path), folder / "posts" / path.name)
    for name, text in appendices.items():
        (folder / "docs" / f"{name}.md").write_text(text, encoding="utf-8")
    parts = [
        {"caption": name, "numbered": 1, "chapters": [{"file": f"posts/{p.stem}"} for p in paths]}
        for name, paths in lessons.sections().items()
    ]
    parts.append({"caption": "Manual", "chapters": [{"file": f"docs/{n}"} for n in appendices]})
    contents = {"format": "jb-book", "root": "index", "parts": parts}
    (folder / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")


def main() -> None:
    appendices = {name: appendix(name) for name in APPENDICES}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sources(folder, appendices)
        build = [str(Path(sys.executable).with_name("jupyter-book")), "build", "-q", "-W", name]
        subprocess.run([*build, "--keep-going"], check=True, stdout=subprocess.DEVNULL)
        shutil.rmtree(OUT, ignore_errors=True)
        shutil.copytree(folder / "_build" / "html", OUT)
    shutil.copytree(media.FOLDER, OUT / "assets" / "media")
    pdf.write(OUT / "bandits-to-flight.pdf", list(appendices.values()))
    print("The book is _book/index.html, and its PDF is _book/bandits-to-flight.pdf.")


if __name__ == "__main__":
    main()
