"""`make posts`: execute lessons afresh, and store their outputs and run time."""

import argparse
import base64
import math
import tempfile
import time

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools import course, lesson, pictures
from tools.author.sync import store, synced

SHARP = "--InlineBackend.figure_formats=retina"  # twice the pixels, for screens that have them


def execute(notebook: NotebookNode) -> None:
    """Run every cell in an empty folder, and keep the last state of each progress bar."""
    client = NotebookClient(
        notebook, timeout=600, record_timing=False, coalesce_streams=True, extra_arguments=[SHARP]
    )
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        client.execute(cwd=folder)
    notebook.metadata.course = {"seconds": math.ceil(time.perf_counter() - start)}


def pack_pictures(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        for output in lesson.pictures(cell):
            picture = pictures.opened(base64.b64decode(output.data["image/png"]))
            output.data["image/png"] = base64.b64encode(pictures.packed(picture)).decode()


def main() -> None:
    parser = argparse.ArgumentParser(description="Execute posts and store their outputs.")
    parser.add_argument("names", nargs="*", type=course.entry, help="default: all the posts")
    for entry in parser.parse_args().names or course.entries():
        notebook = lesson.stored(entry)
        execute(notebook)
        pack_pictures(notebook)
        nbformat.write(notebook, entry.path)  # so that a misplaced cell does not cost the run
        try:
            store(entry.path, synced(notebook, entry))
        except ValueError as error:
            parser.exit(1, f"{error}\nIts outputs are stored. Correct it, and run `make sync`.\n")
        print(f"{entry.name}: {notebook.metadata.course.seconds} s", flush=True)


if __name__ == "__main__":
    main()
