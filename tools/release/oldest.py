"""`make oldest`: run the library's tests with each dependency at its lower bound."""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tools import ROOT
from tools.release.rehearse import environment

NOT_THE_LIBRARY = ["tests/site", "tests/tools", "tests/claims"]  # these need the `dev` extra


def lower_bounds() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    needs = project["dependencies"] + extras["tensorboard"] + extras["cluster"]
    return [need.replace(">=", "==") for need in needs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    args, bounds = parser.parse_args(), lower_bounds()
    requirements = [*bounds, "--editable", f"{ROOT}[test]"]
    print("Installing", *bounds, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        python = environment(Path(folder), requirements, args.python)
        tests = [python, "-m", "pytest", "-q", *(f"--ignore={path}" for path in NOT_THE_LIBRARY)]
        sys.exit(subprocess.run(tests, cwd=ROOT).returncode)


if __name__ == "__main__":
    main()
