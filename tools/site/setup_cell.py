"""The first code cell of every notebook, and the words above it."""

SETUP = '''\
# @title Set-up: install the course if it is missing, as it is on Colab
import importlib.metadata
import subprocess
import sys
from pathlib import Path

# Between the quotes: a path or address for pip. With none, a wheel beside this notebook is used.
SOURCE = r"""
{source}
"""

if not any(importlib.metadata.distributions(name="bandits-to-flight")):
    wheels = Path.cwd().glob("bandits_to_flight-*-any.whl")
    source = SOURCE.strip().strip('"') or max(wheels, default=None)
    if not source:
        raise RuntimeError(
            "The course is not installed. Download its wheel from the lesson's page, "
            f"put it in {{Path.cwd()}}, and run this cell again."
        )
    print("Installing the course. If PyTorch is missing too, this takes a few minutes.")
    command = [sys.executable, "-m", "pip", "install", "--quiet", source]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(f"pip could not install the course:\\n{{pip.stderr}}")
    importlib.invalidate_caches()
    print("Installed.")

import lib

if not hasattr(lib, "verdict"):
    raise ImportError(f"{{lib}} hides the course's lib. Rename it, then restart the kernel.")'''

START = """\
**To run this notebook,** choose *Run All Cells* from the *Run* menu, or in Colab, *Run all*. The \
cell below installs the course if it is missing. If nothing seems to run, look under that cell for \
the reason. {wheel}

<details><summary>No JupyterLab yet?</summary>

You need Python 3.11, 3.12 or 3.13. Open a terminal in this notebook's folder.

{cpu_torch}

On Linux and macOS:

```sh
python3 -m venv .venv
.venv/bin/python -m pip install jupyterlab
.venv/bin/python -m jupyterlab
```

On Windows:

```bat
py -3.13 -m venv .venv
.venv\\Scripts\\python -m pip install jupyterlab
.venv\\Scripts\\python -m jupyterlab
```

</details>"""
NEEDS_WHEEL = (
    "To install, it needs the course's wheel, the `.whl` file that the lesson's page offers, in "
    "this notebook's folder. In Colab, upload the wheel to the *Files* panel. Links to other "
    "lessons work if those are in this folder too."
)
CPU_TORCH = """\
On Linux, pip's PyTorch comes with gigabytes of GPU libraries. To do without them, run this \
between the first two commands below:

```sh
.venv/bin/python -m pip install torch --index-url https://download.pytorch.org/whl/cpu
```"""


def setup_code(source: str) -> str:
    """The cell that installs the course from `source`, or if that is empty, from a wheel."""
    return SETUP.format(source=source)


def start_text(needs_wheel: bool) -> str:
    wheel = NEEDS_WHEEL if needs_wheel else ""
    return START.format(wheel=wheel, cpu_torch=CPU_TORCH).replace(" \n", "\n")
