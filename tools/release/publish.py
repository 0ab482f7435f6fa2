"""`make publish`: push the notebooks that Colab opens, and build the site that links to them.

Colab opens notebooks from GitHub, and not from a site, so they go to the branch `colab` of
`origin`. Each publication adds a commit there, so the links on older pages keep working.
The workflow supplies GITHUB_REPOSITORY (OWNER/NAME) and PAGES_URL, and uploads `_site`.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

from tools import ROOT, course, lesson
from tools.release.address import BRANCH, VARIABLE, Address
from tools.site import notebook

REFERENCE = f"refs/heads/{BRANCH}"
BOT = ["user.name=github-actions[bot]", "user.email=github-actions[bot]@users.noreply.github.com"]


def git(folder: Path, *arguments: str, text: str = "") -> str:
    command = ["git", "-c", BOT[0], "-c", BOT[1], *arguments]
    return subprocess.check_output(command, cwd=folder, input=text, encoding="utf-8").strip()


def address_of(folder: Path) -> Address:
    repository, site = (os.environ.get(name, "") for name in ("GITHUB_REPOSITORY", "PAGES_URL"))
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        sys.exit(f"GITHUB_REPOSITORY is {repository!r}: it must be OWNER/NAME.")
    if not re.fullmatch(r"https?://[\w.:/~-]+", site):
        sys.exit(f"PAGES_URL is {site!r}: it must be the site's address.")
    if changed := git(folder, "status", "--porcelain"):
        sys.exit(f"Colab would install the last commit, which lacks these changes:\n{changed}")
    return Address(repository, site.rstrip("/"), git(folder, "rev-parse", "HEAD"))


def push_notebooks(folder: Path, address: Address) -> str:
    """Commit Colab's notebooks to the branch, without touching the checkout. Return the commit."""
    entries = []
    for entry in course.entries():
        text = notebook.text(lesson.read(entry.name), address.colab())
        blob = git(folder, "hash-object", "-w", "--stdin", text=text)
        entries.append(f"100644 blob {blob}\t{entry.path.name}\n")
    tree, parent = git(folder, "mktree", text="".join(entries)), []
    if git(folder, "ls-remote", "origin", REFERENCE):
        git(folder, "fetch", "--quiet", "origin", REFERENCE)
        parent = ["-p", "FETCH_HEAD"]
    commit = git(folder, "commit-tree", tree, *parent, "-m", f"Publish {address.commit}")
    git(folder, "push", "--quiet", "origin", f"{commit}:{REFERENCE}")
    return commit


def main() -> None:
    address = address_of(ROOT)
    address = replace(address, notebooks=push_notebooks(ROOT, address))
    environment = os.environ | {VARIABLE: json.dumps(asdict(address))}
    sys.exit(subprocess.run(["make", "site"], cwd=ROOT, env=environment).returncode)


if __name__ == "__main__":
    main()
