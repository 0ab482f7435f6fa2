"""Quarto's filter for the posts: a notebook comes in, and one that holds its page goes out."""

import json
import sys

import nbformat
from nbformat.v4 import new_markdown_cell, new_raw_cell

from tools import course, lesson
from tools.site import page

if __name__ == "__main__":
    notebook = nbformat.reads(sys.stdin.buffer.read().decode("utf-8"), as_version=4)
    title, _, _ = course.heading(notebook.cells[0].source)  # Quarto does not say which file it is
    (entry,) = (entry for entry in course.entries() if entry.title == title)
    post = lesson.parse(notebook, entry)
    front = json.dumps(page.front_matter(post), ensure_ascii=False, indent=1)
    notebook.cells = [new_raw_cell(f"---\n{front}\n---"), new_markdown_cell(page.body(post))]
    sys.stdout.buffer.write(nbformat.writes(notebook).encode("utf-8"))
