"""After Jupyter Book has built its pages: give them the form that the site's styles expect."""

from pathlib import Path

from bs4 import BeautifulSoup

from tools import ROOT
from tools.site import finish, maths

TEMPLATE = ROOT / "assets" / "site" / "page.html"


def parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def tidy(page: BeautifulSoup) -> None:
    """Sphinx repeats the title, and puts a paragraph inside whatever holds words."""
    for title in page.select("main > section > h1"):
        title.decompose()
    for wrapper in page.select("main > section, :is(summary, th, td, li, dd) > p:only-child"):
        wrapper.unwrap()


def rank_captions(page: BeautifulSoup) -> None:
    """In the contents, Sphinx calls each part's name a heading, and gives it no level."""
    for caption in page.select('.caption[role="heading"]'):
        caption["aria-level"] = "2"


def split_code(page: BeautifulSoup) -> None:
    """An element for each line of code, as Pandoc writes it."""
    for block in page.select("div.notranslate"):
        lines = block.select("pre")[0].decode_contents().rstrip("\n").split("\n")
        code = "\n".join(f"<span>{line}</span>" for line in lines)
        html = f'<div class="sourceCode"><pre class="sourceCode"><code>{code}</code></pre></div>'
        block.replace_with(parsed(html))


def resolve(page: BeautifulSoup, depth: int) -> None:
    """After a slash, a picture is the book's own, and a link is to the site, one folder above."""
    to_root = "../" * depth
    for picture in page.select('[src^="/"]'):
        picture["src"] = to_root + str(picture["src"]).removeprefix("/")
    for link in page.select('a[href^="/"]'):
        link["href"] = f"{to_root}..{link['href']}"


def finished(folder: Path) -> dict[Path, BeautifulSoup]:
    """Each page in the folder, by its path from there."""
    paths = sorted(folder.rglob("*.html"))
    pages = {path.relative_to(folder): parsed(path.read_text("utf-8")) for path in paths}
    (icons,) = parsed(TEMPLATE.read_text("utf-8")).select("svg[hidden]")
    for path, page in pages.items():
        tidy(page)
        rank_captions(page)
        resolve(page, len(path.parent.parts))
        split_code(page)
        finish.fit_to_a_phone(page)
        page.select("body")[0].insert(0, parsed(str(icons)))
    maths.typeset(pages.values())
    return pages
