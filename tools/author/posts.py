"""`make posts`: execute lessons afresh, and store their outputs, picture and run time."""

import argparse
import math
import tempfile
import time

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools import lessons


def execute(notebook: NotebookNode) -> None:
    """Run every cell in an empty folder, and keep the last state of each progress bar."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        client = NotebookClient(notebook, timeout=600, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.metadata.course = {"seconds": math.ceil(time.perf_counter() - start)}
    notebook.metadata.language_info = {"name": "python"}


def refresh_preview(notebook: NotebookNode) -> None:
    """Open the lesson with the picture that it ends on. Colab shows only embedded images."""
    (source,), (preview,) = (
        lessons.tagged(notebook, "thumbnail"),
        lessons.tagged(notebook, "preview"),
    )
    alt = lessons.options(source)["fig-alt"].strip()
    preview.source = (
        f"**Running time:** under {lessons.run_time(notebook)} on two CPU cores. "
        "This is where the lesson is heading:\n\n"
        f"![{alt}](data:image/png;base64,{lessons.picture(source)})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Execute posts and store their outputs.")
    parser.add_argument("names", nargs="*", type=lessons.post, help="default: all the posts")
    for path in parser.parse_args().names or lessons.posts():
        notebook = lessons.read(path)
        lessons.tagged(notebook, "setup")[0].source = lessons.setup_cell("")
        execute(notebook)
        refresh_preview(notebook)
        nbformat.write(notebook, path)
        print(f"{path.stem}: {notebook.metadata.course.seconds} s", flush=True)


if __name__ == "__main__":
    main()
