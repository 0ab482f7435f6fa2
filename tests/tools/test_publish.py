"""The notebooks' branch, against a bare repository. `make rehearse-publishing` does the rest."""

import nbformat
import pytest

from tools import ROOT, course
from tools.release.address import Address
from tools.release.oldest import lower_bounds
from tools.release.publish import address_of, git, push_notebooks
from tools.release.rehearse_publishing import in_bare
from tools.site.notebook import Place


@pytest.fixture
def clone(tmp_path, monkeypatch):
    git(tmp_path, "init", "--quiet", "--bare", "bare.git")
    git(tmp_path, "clone", "--quiet", "bare.git", "clone")
    git(tmp_path / "clone", "commit", "--quiet", "--allow-empty", "-m", "Start")
    monkeypatch.setenv("GITHUB_REPOSITORY", "OWNER/NAME")
    monkeypatch.setenv("PAGES_URL", "https://OWNER.example/NAME/")
    return tmp_path / "clone"


def test_each_publication_installs_its_own_commit_and_older_ones_stay(clone):
    bare, published = clone.parent / "bare.git", {}
    for _ in range(2):
        git(clone, "commit", "--quiet", "--allow-empty", "-m", "Change")
        published[push_notebooks(clone, address_of(clone))] = git(clone, "rev-parse", "HEAD")
    assert in_bare(bare, "rev-list", "--reverse", "colab").split() == list(published)
    assert in_bare(bare, "ls-tree", "--name-only", "colab").split() == sorted(
        entry.path.name for entry in course.entries()
    )
    for notebooks, commit in published.items():
        notebook = nbformat.reads(in_bare(bare, "show", f"{notebooks}:bandit.ipynb"), as_version=4)
        text = "\n".join(cell.source for cell in notebook.cells)
        assert f'SOURCE = r"""\ngit+https://github.com/OWNER/NAME@{commit}\n"""' in text
        assert "(https://OWNER.example/NAME/posts/bandit.html#playground)" in text
        assert "(https://colab.research.google.com/github/OWNER/NAME/blob/colab/grid.ipynb)" in text
        assert "it needs the course's wheel" not in text
    assert not git(clone, "status", "--porcelain")


@pytest.mark.parametrize("name", ["GITHUB_REPOSITORY", "PAGES_URL"])
@pytest.mark.parametrize("value", ["", 'https://a/"><script>', "a/b c"])
def test_a_bad_address_is_refused(clone, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=name):
        address_of(clone)


def test_pages_are_never_built_from_what_colab_cannot_install(clone):
    (clone / "new.py").touch()
    with pytest.raises(SystemExit, match="new.py"):
        address_of(clone)


def test_with_no_address_nothing_is_invented():
    assert Address().download("course.whl") == Place()
    assert Address().links("bandit") == {}


def test_a_published_download_needs_no_git_and_leads_back_to_the_site():
    place = Address("OWNER/NAME", "https://OWNER.example/NAME").download("course.whl")
    assert place.source == "https://OWNER.example/NAME/downloads/course.whl"
    assert place.address(course.entry("grid"), "#summary") == (
        "https://OWNER.example/NAME/posts/grid.html#summary"
    )


def test_colab_meets_every_lower_bound():
    def versions(lines):
        pairs = (line.split("==") for line in lines if "==" in line)
        return {name.split("[")[0]: tuple(map(int, v.split("."))) for name, v in pairs}

    colab = versions((ROOT / "tools" / "release" / "colab.txt").read_text("utf-8").splitlines())
    bounds = versions(lower_bounds())
    assert colab.keys() - bounds.keys() == {"pygame"}
    assert all(colab[name] >= bounds[name] for name in colab.keys() & bounds.keys())
