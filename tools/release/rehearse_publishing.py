"""`make rehearse-publishing`: the workflow's publishing steps, against a bare repository.

The last commit is pushed there and cloned afresh, and the job's `run` steps run in the clone. The
site's tests then check the result, and the notebook behind the first lesson's Colab button runs in
a new environment. Git is told that the bare repository is the one on GitHub, so nothing leaves this
machine. The job's `uses` steps need GitHub, and are only linted.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import nbformat
import yaml

from tools import ROOT, lesson
from tools.release.address import BRANCH, VARIABLE, Address
from tools.release.publish import git
from tools.release.rehearse import VERSIONS, environment, run_alone

REPOSITORY, SITE = "OWNER/NAME", "https://OWNER.example/NAME"


def in_bare(bare: Path, *arguments: str) -> str:
    """Git may be set to use a bare repository only when it is named."""
    return git(bare, "--git-dir=.", *arguments)


def publish(folder: Path) -> tuple[Path, Path]:
    """Play GitHub's part. Return the bare repository, and the clone in which the job ran."""
    bare, clone, remote = folder / "bare.git", folder / "clone", f"https://github.com/{REPOSITORY}"
    git(folder, "init", "-q", "--bare", "--initial-branch=main", "--object-format=sha1", str(bare))
    in_bare(bare, "fetch", "--quiet", "--update-shallow", str(ROOT), "HEAD:refs/heads/main")
    os.environ.update(
        GIT_CONFIG_COUNT="1",
        GIT_CONFIG_KEY_0=f"url.{bare.as_uri()}.insteadOf",
        GIT_CONFIG_VALUE_0=remote,
    )
    git(folder, "clone", "--quiet", "--depth=1", remote, str(clone))
    workflow = yaml.safe_load((clone / ".github" / "workflows" / "course.yml").read_text("utf-8"))
    for step in workflow["jobs"]["publish"]["steps"]:
        if "run" in step:
            variables = os.environ | {"GITHUB_REPOSITORY": REPOSITORY}
            for name, value in step.get("env", {}).items():
                variables[name] = value.replace("${{ steps.pages.outputs.base_url }}", SITE)
            subprocess.run(["bash", "-ec", step["run"]], cwd=clone, env=variables, check=True)
    return bare, clone


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare, clone = publish(Path(folder))
        address = Address(REPOSITORY, SITE, *in_bare(bare, "rev-parse", "main", BRANCH).split())
        tests = [sys.executable, "-m", "pytest", "-q", "tests/site/test_address.py"]
        variables = os.environ | {VARIABLE: json.dumps(asdict(address))}
        subprocess.run(tests, cwd=clone, env=variables, check=True)

        first = lesson.read_all()[0]
        page = (clone / "_site" / "posts" / f"{first.entry.name}.html").read_text("utf-8")
        ((commit, name),) = re.findall(rf'/github/{REPOSITORY}/blob/(\w+)/([\w.-]+)"', page)
        notebook = nbformat.reads(in_bare(bare, "show", f"{commit}:{name}"), as_version=4)
        python = environment(Path(folder), ["nbval", *VERSIONS["pinned"]])
        if not run_alone(python, notebook, first):
            sys.exit(f"The published {name} failed.")


if __name__ == "__main__":
    main()
