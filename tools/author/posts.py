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
from tools.author import listings
from tools.author.sync import store, synced
from tools.course import Entry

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


def check_listings(notebook: NotebookNode, entry: Entry) -> None:
    """Syncing after the run must change no code, or the outputs would be another program's."""
    for cell in notebook.cells:
        if "listing" in lesson.tags(cell):
            source = listings.rewritten(cell.source, listings.read_library())
            if source != cell.source:
                name = listings.definitions(cell.source)[0].name
                raise ValueError(
                    f"{entry.path.name}: the listing of {name} differs from lib. If lib is right, "
                    "run `make sync`. If the cell is, make the change in lib."
                )


def run(entry: Entry) -> int:
    """Execute a post and store it. Return the seconds that it took."""
    before = entry.path.read_bytes()
    notebook = lesson.stored(entry)
    check_listings(notebook, entry)
    execute(notebook)
    pack_pictures(notebook)
    if entry.path.read_bytes() != before:
        raise ValueError(f"{entry.path.name} was saved while it ran, and is left as you saved it.")
    nbformat.write(notebook, entry.path)  # so that a cell out of form does not cost the run
    store(entry.path, synced(notebook, entry))
    return notebook.metadata.course.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description="Execute posts and store their outputs.")
    parser.add_argument("names", nargs="*", type=course.entry, help="default: all the posts")
    for entry in parser.parse_args().names or course.entries():
        try:
            print(f"{entry.name}: {run(entry)} s", flush=True)
        except ValueError as error:
            parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
