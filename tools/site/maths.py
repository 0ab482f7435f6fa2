"""Maths is set by KaTeX when the site is built, so a browser needs only its fonts."""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString, Tag

from tools.bootstrap import run
from tools.site.vendor import KATEX

ALIGNED = re.compile(r"\\begin\{aligned\}(.*)\\end\{aligned\}", re.DOTALL)
TEX = re.compile(r"\\begin\{(\w+)\}.*?\\end\{\1\}|\\qquad|.", re.DOTALL)  # an environment is whole
SHORT = 24  # characters of TeX


def equations(tex: str) -> list[str]:
    r"""Those that stand side by side, with \qquad between them."""
    found = [""]
    for token in TEX.finditer(tex):
        if token[0] == r"\qquad":
            found.append("")
        else:
            found[-1] += token[0]
    return [rf"\displaystyle {equation}" for equation in found]


def layout(tex: str, display: bool) -> tuple[str, list[str]]:
    """A class for the formula, and its pieces.

    KaTeX never breaks a displayed formula, but breaks one in a line of text at each = or +. So
    every piece is set as if in text, and the style sheet lays the pieces out.
    """
    if not display:
        return "inline", [tex if len(tex) > SHORT else f"{{{tex}}}"]  # braces keep it on one line
    if aligned := ALIGNED.fullmatch(tex.strip()):
        rows = [row.split("&", 1) for row in aligned[1].split(r"\\")]
        sides = [side for left, right in rows for side in (left, "{}" + right)]
        return "aligned", [rf"\displaystyle {side}" for side in sides]
    return "displayed", equations(tex)


def rendered(formulae: Iterable[str]) -> dict[str, str]:
    """KaTeX's HTML for each. Quarto runs the script, so that nobody needs Node."""
    katex = (KATEX.folder() / "dist" / "katex.mjs").as_uri()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "formulae.json")
        path.write_text(json.dumps(sorted(set(formulae))), encoding="utf-8")
        run("quarto", ["run", str(Path(__file__).with_suffix(".ts")), katex, str(path)])
        return json.loads(path.read_text("utf-8"))


def source(element: Tag) -> tuple[str, bool]:
    r"""The TeX in an element, without any \( or \[ round it, and whether it is displayed."""
    tex = re.sub(r"^\\[(\[]|\\[)\]]$", "", element.get_text().strip())
    return tex, element.name == "div" or "display" in element.get_attribute_list("class")


def keep_punctuation(formula: Tag) -> None:
    """A line may break after any formula, so the stop or comma that follows is drawn inside it.

    What KaTeX draws is hidden from screen readers and search, so they get a copy.
    """
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)]+", after)):
        formula.select(".katex-html > *")[-1]["data-stop"] = marks[0]
        formula.append(BeautifulSoup(f'<span class="unseen">{marks[0]}</span>', "html.parser"))
        after.replace_with(after[marks.end() :])


def typeset(pages: Iterable[BeautifulSoup]) -> None:
    """Replace the TeX in every element of the class `math`, as Pandoc and Sphinx write them."""
    found = [(tag, *layout(*source(tag))) for page in pages for tag in page.select(".math")]
    html = rendered(piece for _, _, pieces in found for piece in pieces)
    for element, kind, pieces in found:
        element["class"] = f"math {kind}"
        element.clear()
        element.append(BeautifulSoup("".join(html[piece] for piece in pieces), "html.parser"))
        if kind == "inline":
            keep_punctuation(element)
