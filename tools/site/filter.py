"""Quarto's filter for the posts: it turns a notebook written for Colab into a page's source."""

import json
import re
import sys

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell

from tools import lessons
from tools.release.address import ADDRESS
from tools.site import media
from tools.site.media import raw


def links(name: str) -> str:
    """Ways to run the lesson. Those on other hosts are offered once the course has an address."""
    tags = [
        f'<a class="button" href="{url}">{text}</a>' for text, url in ADDRESS.links(name).items()
    ]
    tags.insert(
        1, f'<a class="button" href="/downloads/{name}.ipynb" download>Download the notebook</a>'
    )
    return raw(f'<p class="run-links">{" ".join(tags)}</p>')


def playground(cell: NotebookNode, post: str) -> str:
    """The script puts the playground beside its picture, which is then shown only in print."""
    name, ((alt, encoded),) = cell.metadata.playground, media.EMBEDDED.findall(cell.source)
    picture = media.image(media.save(encoded, ".png", "../"), alt)
    address = f"{ADDRESS.site}/posts/{post}.html" if ADDRESS.site else "this lesson's page"
    text = f"This is a picture of a playground. To use it, open {address} in a browser."
    return raw(
        f'<div class="playground" id="playground" data-name="{name}" role="group" '
        f'aria-label="Playground"><div class="stand-in">{picture}<p>{text}</p></div></div>\n'
        f'<script type="module" src="../assets/playgrounds/{name}.js"></script>'
    )


def choices(cell: NotebookNode) -> str:
    """A question's folds, marked right or wrong. Opening one closes the others."""

    def mark(fold: re.Match) -> str:
        kind = "right" if fold[2].startswith("**Right.**") else "wrong"
        return fold[0].replace("<details>", f'<details class="choice {kind}" name="{cell.id}">')

    return lessons.FOLD.sub(mark, cell.source)


def callout(match: re.Match) -> str:
    return f'::: {{.callout-note title="{match[1]}"}}\n{lessons.unquote(match[2])}\n:::\n'


def preview(match: re.Match) -> str:
    alt = json.dumps(match[1], ensure_ascii=False)
    return f"![]({media.save(match[2], '.png', '../')}){{.preview fig-alt={alt}}}"


def markdown(text: str) -> str:
    """Quoted notes become callouts, and embedded pictures become files."""
    # Browsers leave no space around a function's name in MathML.
    text = re.sub(r"(\\(?:ln|log|tanh?|cos|sin))(?=[ \\])", r"\\,\1\\,", text)
    text = re.sub(r"\\max(_\{.*?\}|_\w)?", r"\\,\g<0>\\,", text)
    return media.EMBEDDED.sub(preview, lessons.NOTE.sub(callout, text))


def code(cell: NotebookNode) -> list[NotebookNode]:
    """The cell, followed by its figure or replay with the caption, if it has one."""
    if "setup" in cell.metadata.get("tags", []):
        cell.source = '#| code-fold: true\n#| code-summary: "Set-up"\n' + cell.source
    if "answer" in cell.metadata.get("tags", []):
        cell.outputs = []  # "Not attempted" is no news to someone who is only reading
    if (picture := media.tag(cell, "../")) is None:
        return [cell]
    cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
    caption = lessons.options(cell)["fig-cap"].strip()
    cell.source = re.sub(r"^#\| fig-.*\n(#\|  .*\n)*", "", cell.source, flags=re.MULTILINE)
    figure = f"::: {{.picture}}\n{raw(picture)}\n\n{caption}\n:::"
    return [cell, new_markdown_cell(figure)]


def page(notebook: NotebookNode) -> NotebookNode:
    title, question, rest = lessons.heading(notebook)
    (path,) = (p for p in lessons.posts() if lessons.heading(lessons.read(p))[0] == title)
    front = json.dumps({"title": title, "description": question}, ensure_ascii=False, indent=1)
    notebook = ADDRESS.stamp(notebook, path.stem)
    cells = [
        new_raw_cell(f"---\n{front}\n---"),
        new_markdown_cell(f"{links(path.stem)}\n\n{markdown(rest)}"),
    ]
    for cell in notebook.cells[1:]:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.source = re.sub(r"^# \|", "#|", cell.source, flags=re.MULTILINE)
            cells += code(cell)
        elif "playground" in tags:
            cells.append(new_markdown_cell(playground(cell, path.stem)))
        else:
            text = choices(cell) if "question" in tags else cell.source
            cells.append(new_markdown_cell(markdown(text)))
    notebook.cells = cells
    return notebook


if __name__ == "__main__":
    source = nbformat.reads(sys.stdin.buffer.read().decode("utf-8"), as_version=4)
    sys.stdout.buffer.write(nbformat.writes(page(source)).encode("utf-8"))
