"""The book's PDF: one Markdown document, which Quarto's Pandoc and Typst set."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools import ROOT, course
from tools.bootstrap import run
from tools.lesson import Lesson
from tools.release.address import ADDRESS
from tools.site import appendices, pdf_chapter
from tools.site.appendices import Appendix
from tools.site.pdf_chapter import call

ASSETS = ROOT / "assets"


def label(name: str, anchor: str) -> str:
    """A link to a chapter, or to a heading in it, by the name that assets/book/pdf.lua gives."""
    return f"#{name}{anchor.replace('#', ':')}"


def appendix(part: Appendix) -> str:
    title = f"# {part.title} {{#{part.name}}}"
    asks = call("asks", content=(part.description,))
    return "\n\n".join([call("part", "Manual"), title, asks, part.text])


def back(title: str, name: str, lessons: list[Lesson], items: Callable[[Lesson], list[str]]) -> str:
    blocks = [call("part", "At the back"), f"# {title} {{#{name}}}"]
    for post in lessons:
        if found := items(post):
            blocks += [f"## {post.entry.number}. {post.entry.title}", *found]
    return "\n\n".join(blocks)


def document(lessons: list[Lesson], manual: list[Appendix]) -> str:
    chapters = [
        *map(pdf_chapter.chapter, lessons),
        *map(appendix, manual),
        back("Hints", "hints", lessons, pdf_chapter.hints),
        back("Answers and solutions", "answers", lessons, pdf_chapter.answers),
    ]
    text = course.relink("\n\n".join(chapters), lambda entry, anchor: label(entry.name, anchor))
    return appendices.relink(text, label)


def typeset(text: str, path: Path, site: str) -> None:
    """Typst reads only what is in the document's folder, so the pictures are copied there."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for pictures in ("media", "thumbnails"):
            unused = shutil.ignore_patterns("*.mp4", "*-dark.png")
            shutil.copytree(ASSETS / pictures, folder / "assets" / pictures, ignore=unused)
        shutil.copy(ASSETS / "banner.png", folder / "assets")
        markdown = folder / "book.md"
        markdown.write_text(text, encoding="utf-8")
        source = str(markdown.with_suffix(".typ"))
        options = [
            "--from=markdown-auto_identifiers-citations",
            "--wrap=none",
            "--fail-if-warnings",
            f"--metadata=site:{site}",
            f"--template={ASSETS / 'book' / 'pdf.typ'}",
            f"--lua-filter={ASSETS / 'book' / 'pdf.lua'}",
        ]
        run("quarto", ["pandoc", str(markdown), *options, "-o", source])
        run("quarto", ["typst", "compile", "--ignore-system-fonts", source, str(path)])


def write(path: Path, lessons: list[Lesson], manual: list[Appendix]) -> None:
    typeset(document(lessons, manual), path, ADDRESS.site)
