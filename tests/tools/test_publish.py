"""The notebooks' branch, against a bare repository. `make rehearse-publishing` does the rest."""

import nbformat
import pytest

from tools import lessons
from tools.release.address import Address
from tools.release.oldest import lower_bounds
from tools.release.publish import address_of, git, push_notebooks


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
    assert git(bare, "rev-list", "--reverse", "colab").split() == list(published)
    assert git(bare, "ls-tree", "--name-only", "colab").split() == sorted(
        path.name for path in lessons.posts()
    )
    for notebooks, commit in published.items():
        notebook = nbformat.reads(git(bare, "show", f"{notebooks}:bandit.ipynb"), as_version=4)
        (setup,), (playground,) = (lessons.tagged(notebook, t) for t in ("setup", "playground"))
        assert f'SOURCE = "git+https://github.com/OWNER/NAME@{commit}"' in setup.source
        assert "(https://OWNER.example/NAME/posts/bandit.html#playground)" in playground.source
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
    notebook = lessons.read(lessons.posts()[0])
    assert Address().stamp(notebook, "bandit") == notebook
    assert Address().links("bandit") == {}


def test_colab_meets_every_lower_bound():
    def versions(lines):
        pairs = (line.split("==") for line in lines if "==" in line)
        return {name.split("[")[0]: tuple(map(int, v.split("."))) for name, v in pairs}

    colab = versions((lessons.ROOT / "tools" / "release" / "colab.txt").read_text("utf-8").splitlines())
    bounds = versions(lower_bounds())
    assert colab.keys() - bounds.keys() == {"pygame"}
    assert all(colab[name] >= bounds[name] for name in colab.keys() & bounds.keys())
