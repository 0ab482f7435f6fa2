"""`make rehearse`: run posts as Colab meets them, each alone in an empty folder, with no display.

This makes a new environment outside the checkout. Like Colab's, it has PyTorch, NumPy and a kernel
but not the course, so each post's own set-up cell has to install that, from a wheel, and must
replace no package. The code of the exercises' solutions runs too, after the post's own.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import lessons

BASICS = ["torch", "numpy", "scipy", "matplotlib"]
VERSIONS = {
    "colab": ["--requirement", str(lessons.ROOT / "tools" / "release" / "colab.txt")],
    "pinned": ["--constraint", str(lessons.ROOT / "constraints.txt"), *BASICS],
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


def with_solutions(notebook: NotebookNode) -> NotebookNode:
    """Other versions round differently, so only the verdicts and the checks are compared."""
    for cell in notebook.cells:
        if re.search(r"lib\.verdict\(|^check_\w+\(", cell.source, re.M) and "outputs" in cell:
            cell.metadata.setdefault("tags", []).append("nbval-check-output")
    notebook.cells += map(nbformat.v4.new_code_cell, lessons.solutions(notebook))
    return notebook


def run_alone(python: str, notebook: NotebookNode, name: str) -> bool:
    """Whether the notebook installs the course, runs to its end and keeps its verdicts."""
    before = installed(python)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONPATH")
    variables = {key: value for key, value in os.environ.items() if key not in hidden}
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(with_solutions(notebook), Path(folder, name))
        print(name, flush=True)
        check = [python, "-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", name]
        passed = subprocess.run(check, cwd=folder, env=variables).returncode == 0
    subprocess.run([python, "-m", "pip", "uninstall", "-qy", "bandits-to-flight"], check=True)
    if replaced := before - installed(python):
        sys.exit(f"Installing the course replaced {', '.join(sorted(replaced))}.")
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description="Run posts in a new environment.")
    parser.add_argument("names", nargs="*", type=lessons.post, help="default: all the posts")
    parser.add_argument("--versions", choices=VERSIONS, default="colab")
    parser.add_argument("--python", default=sys.executable)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, failed = Path(name), []
        build = [sys.executable, "-m", "build", "--outdir", name, str(lessons.ROOT)]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        python = environment(folder, ["nbval", *VERSIONS[args.versions]], args.python)
        setup = lessons.setup_cell(str(next(folder.glob("*.whl"))))
        for path in args.names or lessons.posts():
            notebook = lessons.read(path)
            lessons.tagged(notebook, "setup")[0].source = setup
            if not run_alone(python, notebook, path.name):
                failed.append(path.name)
        subprocess.run([python, "-c", "import sys; print('Python', sys.version)"], check=True)
        print("with", *sorted(installed(python)))
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
