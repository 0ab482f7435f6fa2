"""Where the course is published. `tools.release.publish` sets this, and until then there is no address."""

import json
import os
from copy import deepcopy
from dataclasses import dataclass

from nbformat import NotebookNode

from tools import lessons

VARIABLE = "COURSE_ADDRESS"


@dataclass(frozen=True)
class Address:
    repository: str = ""  # OWNER/NAME on GitHub
    site: str = ""  # with no final slash
    commit: str = ""  # what the pages are built from, and the notebooks install
    notebooks: str = ""  # the commit that holds the stamped notebooks

    @property
    def source(self) -> str:
        """What pip installs."""
        return self.repository and f"git+https://github.com/{self.repository}@{self.commit}"

    def links(self, name: str) -> dict[str, str]:
        """A post's links to other hosts. Both name a commit, so neither drifts from the page."""
        if not self.repository:
            return {}
        colab = f"https://colab.research.google.com/github/{self.repository}/blob/{self.notebooks}"
        github = f"https://github.com/{self.repository}/blob/{self.commit}"
        return {
            "Open in Colab": f"{colab}/{name}.ipynb",
            "View the source": f"{github}/posts/{name}.ipynb",
        }

    def stamp(self, notebook: NotebookNode, name: str) -> NotebookNode:
        """A copy of a post that installs this commit, and links to its playground."""
        notebook = deepcopy(notebook)
        lessons.tagged(notebook, "setup")[0].source = lessons.setup_cell(self.source)
        for cell in lessons.tagged(notebook, "playground") if self.site else []:
            link = f"[this lesson's page]({self.site}/posts/{name}.html#playground)"
            cell.source = cell.source.replace("this lesson's page", link)
        return notebook


ADDRESS = Address(**json.loads(os.environ.get(VARIABLE, "{}")))
