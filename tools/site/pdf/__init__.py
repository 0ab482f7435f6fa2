"""The book's PDF: one Markdown document, which Quarto's Pandoc and Typst set."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools import ROOT, course
from tools.bootstrap import run
from tools.lesson import Lesson
from tools.site import appendices
from tools.site.appendices import Appendix
from tools.site.pdf import chapters, fonts
from tools.site.pdf.chapters import call, typst

ASSETS = ROOT / "assets"
UNNUMBERED = typst("#show heading.where(level: 1): set heading(numbering: none)")


def label(name: str, anchor: str) -> str:
    """A link to a chapter, or to a heading in it, by the name that assets/book/pdf.lua gives."""
    return f"#{name}{anchor.replace('#', ':')}"


def linked(text: str, chapter: str) -> str:
    """Point the links in a chapter's text, to its own headings and to others', at their labels."""
    text = text.replace("](#", f"](#{chapter}:")
    text = course.relink(text, lambda entry, anchor: label(entry.name, anchor))
    return appendices.relink(text, label)


def appendix(part: Appendix) -> str:
    title = f"# {part.title} {{#{part.name}}}"
    asks = call("asks", content=(part.description,))
    return "\n\n".join([call("part", "Manual"), title, asks, part.text])


def back(title: str, name: str, lessons: list[Lesson], items: Callable[[Lesson], list[str]]) -> str:
    blocks = [call("part", "At the back"), f"# {title} {{#{name}}}"]
    for post in lessons:
        entry = post.entry
        if found := [linked(item, entry.name) for item in items(post)]:
            blocks += [f"## {entry.number}. {entry.title}", *found]
    return "\n\n".join(blocks)


def document(lessons: list[Lesson], manual: list[Appendix]) -> str:
    blocks = [
        *(linked(chapters.chapter(post), post.entry.name) for post in lessons),
        UNNUMBERED,
        *(linked(appendix(part), part.name) for part in manual),
        back("Hints", "hints", lessons, chapters.hints),
        back("Answers and solutions", "answers", lessons, chapters.answers),
    ]
    return "\n\n".join(blocks)


def copy_pictures(folder: Path) -> None:
    """Typst reads only what is in the document's folder."""
    unused = shutil.ignore_patterns("*.mp4", "*-dark.png")
    for name in ("media", "thumbnails"):
        shutil.copytree(ASSETS / name, folder / "assets" / name, ignore=unused)
    shutil.copy(ASSETS / "banner.png", folder / "assets")


def write(path: Path, lessons: list[Lesson], manual: list[Appendix], site: str) -> None:
    """`site` is the course's address, or "" if it has none."""
    with tempfile.TemporaryDirectory() as folder:
        markdown = Path(folder, "book.md")
        markdown.write_text(document(lessons, manual), encoding="utf-8")
        copy_pictures(Path(folder))
        source = str(markdown.with_suffix(".typ"))
        options = [
            "--from=markdown-auto_identifiers-citations",
            "--wrap=none",
            "--fail-if-warnings",
            f"--variable=site:{site}",
            f"--template={ASSETS / 'book' / 'pdf.typ'}",
            f"--lua-filter={ASSETS / 'book' / 'pdf.lua'}",
        ]
        run("quarto", ["pandoc", str(markdown), *options, "-o", source])
        run("quarto", ["typst", "compile", *fonts.options(), source, str(path)])
