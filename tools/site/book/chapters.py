"""A lesson or an appendix as a page of the book, in MyST Markdown.

It has the classes of the site's page, so that the site's styles, scripts and search serve both.
A link that starts with a slash leads out of the book, to the site.
"""

import re
from html import escape
from typing import assert_never

from tools import course
from tools.course import Entry
from tools.lesson import Lesson
from tools.parts import Code, Exercise, Figure, Note, Part, Playground, Prose, Question
from tools.site import appendices, media, page
from tools.site.appendices import Appendix
from tools.site.markup import page_of, raw, within
from tools.site.page import SKIP

TO_THE_SITE = re.compile(r"\]\(/[^)]*\)")


def div(name: str, *blocks: str, attributes: str = "") -> str:
    return within(f'<div class="{name}" {attributes}>', "</div>", *blocks)


def fold(kind: str, summary: str, *blocks: str, group: str = "") -> str:
    """A block that opens. Of those in one `group`, only one is open at a time."""
    name = f' name="{group}"' if group else ""
    start = within(f'<details class="{kind}"{name} {SKIP}><summary>', "</summary>", summary)
    return "\n\n".join([start, *blocks, raw("</details>")])


def cell(code: Code) -> str:
    source = page.source(code)
    shown = fold("drawing", "Drawing code", source) if code.drawing else source
    return div("cell-block", shown, *map(page.output, code.outputs))


def playground(part: Playground, entry: Entry) -> str:
    link = f'<a href="{page_of(entry, "#playground")}">'
    picture = f'<img src="/{media.save(part.png, ".png")}" alt="{escape(part.alt)}">'
    caption = f"This is a picture of a playground. {link}Use it on the course's site</a>."
    return raw(
        f'<figure class="still" id="playground" {SKIP}>{link}{picture}</a>'
        f"<figcaption><p>{caption}</p></figcaption></figure>"
    )


def question(part: Question) -> str:
    choices = [
        fold(
            "choice right" if choice.right else "choice wrong",
            f"[{choice.letter}]{{.letter}} [{choice.text}]{{.words}}",
            f"**{choice.verdict}** {choice.reason}",
            group=part.key,
        )
        for choice in part.choices
    ]
    return div("question", f"[Question {part.number}]{{.eyebrow}} {part.text}", *choices)


def exercise(part: Exercise) -> str:
    return "\n\n".join(
        [
            f"### Exercise {part.number}: {part.title}",
            div("effort", part.effort, attributes=SKIP),
            part.task,
            div("cell-block", page.source(part.stub)) if part.stub else "",
            fold("hint", "Hint", part.hint),
            fold("solution", "Solution", part.solution),
        ]
    )


def block(part: Part, entry: Entry) -> str:
    match part:
        case Prose():
            return part.text
        case Note():
            return div("note", f"[{part.title}]{{.eyebrow}}", part.text, attributes='role="note"')
        case Code():
            return cell(part)
        case Figure():
            return page.figure(part)
        case Playground():
            return playground(part, entry)
        case Question():
            return question(part)
        case Exercise():
            return exercise(part)
        case _:
            assert_never(part)


def document(title: str, header: str, *blocks: str) -> str:
    """Sphinx checks each link inside the book, and leaves alone those that are marked external."""
    text = "\n\n".join([f"# {title}", raw(f'<header class="opening">{header}</header>'), *blocks])
    text = course.relink(text, lambda entry, anchor: f"../posts/{entry.name}.md{anchor}")
    text = appendices.relink(text, lambda name, anchor: f"../docs/{name}.md{anchor}")
    text = TO_THE_SITE.sub(r"\g<0>{.external}", text)
    return text.replace("`{=html}\n", "`{raw} html\n")  # MyST's name for what `raw` writes


def chapter(post: Lesson) -> str:
    blocks = [post.introduction, page.goal(post), *(block(part, post.entry) for part in post.parts)]
    return document(post.entry.title, page.header(post), *blocks)


def appendix(part: Appendix) -> str:
    header = (
        '<div><p class="eyebrow">Manual</p>'
        f'<h1 class="title">{escape(part.title)}</h1>'
        f'<p class="asks">{escape(part.description)}</p></div>'
    )
    return document(part.title, header, part.text)
