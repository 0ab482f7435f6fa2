"""`make rehearse`: run posts as Colab meets them, each alone in an empty folder, with no display.

This makes a new environment outside the checkout. Like Colab's, it has PyTorch, NumPy and a kernel
but not the course, so each post's own set-up cell has to install that, from the wheel beside it,
and must replace no package. The code of the exercises' solutions runs too, after the post's own.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import ROOT, course, lesson
from tools.lesson import Lesson
from tools.site import downloads, notebook
from tools.site.notebook import Place

BASICS = ["torch", "numpy", "scipy", "matplotlib"]
VERSIONS = {
    "colab": ["--requirement", str(Path(__file__).with_name("colab.txt"))],
    "pinned": ["--constraint", str(ROOT / "constraints.txt"), *BASICS],
    "newest": BASICS,
}


def environment(folder: Path, requirements: list[str], python: str = sys.executable) -> str:
    """Make a virtual environment with these packages, and return its Python."""
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    python = str(folder / "venv" / "bin" / "python")
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "--no-compile", *requirements], check=True
    )
    return python


def installed(python: str) -> set[str]:
    return set(subprocess.check_output([python, "-m", "pip", "freeze"], text=True).splitlines())


def with_solutions(download: NotebookNode, post: Lesson) -> NotebookNode:
    """Other versions round differently, so only the verdicts and the checks are compared."""
    for cell in download.cells:
        if re.search(r"lib\.verdict\(|^check_\w+\(", cell.source, re.M) and "outputs" in cell:
            cell.metadata.setdefault("tags", []).append("nbval-check-output")
    download.cells += map(nbformat.v4.new_code_cell, post.solution_code)
    return download


def run_alone(python: str, download: NotebookNode, post: Lesson, wheel: Path | None = None) -> bool:
    """Whether the notebook installs the course, runs to its end and keeps its verdicts."""
    before = installed(python)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONPATH")
    variables = {key: value for key, value in os.environ.items() if key not in hidden}
    name = post.entry.path.name
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(with_solutions(download, post), Path(folder, name))
        if wheel:
            shutil.copy(wheel, folder)
        print(name, flush=True)
        check = [python, "-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", name]
        passed = subprocess.run(check, cwd=folder, env=variables).returncode == 0
    subprocess.run([python, "-m", "pip", "uninstall", "-qy", "bandits-to-flight"], check=True)
    if replaced := before - installed(python):
        sys.exit(f"Installing the course replaced {', '.join(sorted(replaced))}.")
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description="Run posts in a new environment.")
    parser.add_argument("names", nargs="*", type=course.entry, help="default: all the posts")
    parser.add_argument("--versions", choices=VERSIONS, default="colab")
    parser.add_argument("--python", default=sys.executable)
    args = parser.parse_args()
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        wheel = downloads.build_wheel(Path(folder))
        python = environment(Path(folder), ["nbval", *VERSIONS[args.versions]], args.python)
        for entry in args.names or course.entries():
            post = lesson.read(entry.name)
            if not run_alone(python, notebook.render(post, Place()), post, wheel):
                failed.append(entry.name)
        subprocess.run([python, "-c", "import sys; print('Python', sys.version)"], check=True)
        print("with", *sorted(installed(python)))
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
