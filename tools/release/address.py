"""Where the course is published. `make publish` sets this, and until then there is no address."""

import json
import os
from dataclasses import dataclass

from tools.course import Entry
from tools.site.notebook import Place

VARIABLE = "COURSE_ADDRESS"
BRANCH = "colab"  # holds the notebooks that Colab opens


@dataclass(frozen=True)
class Address:
    repository: str = ""  # OWNER/NAME on GitHub
    site: str = ""  # with no final slash
    commit: str = ""  # what the pages are built from, and Colab's notebooks install
    notebooks: str = ""  # the commit that holds Colab's notebooks

    def in_colab(self, name: str, commit: str) -> str:
        path = f"{self.repository}/blob/{commit}/{name}.ipynb"
        return f"https://colab.research.google.com/github/{path}"

    def links(self, name: str) -> dict[str, str]:
        """A post's links to other hosts. Both name a commit, so neither drifts from the page."""
        if not self.repository:
            return {}
        github = f"https://github.com/{self.repository}/blob/{self.commit}"
        return {
            "Open in Colab": self.in_colab(name, self.notebooks),
            "View the source": f"{github}/posts/{name}.ipynb",
        }

    def colab(self) -> Place:
        """Links between these notebooks name the branch: a commit cannot hold its own name."""

        def neighbour(entry: Entry, anchor: str) -> str:
            return self.in_colab(entry.name, BRANCH)

        source = f"git+https://github.com/{self.repository}@{self.commit}"
        return Place(neighbour, source, self.site)

    def download(self, wheel: str) -> Place:
        """A notebook by itself. It installs the site's wheel, since its reader may have no git."""

        def page(entry: Entry, anchor: str) -> str:
            return f"{self.site}/posts/{entry.name}.html{anchor}"

        return Place(page, f"{self.site}/downloads/{wheel}", self.site) if self.site else Place()


ADDRESS = Address(**json.loads(os.environ.get(VARIABLE, "{}")))
