"""The search index: one entry for each block of text, so that a result opens at the match.

assets/site/search-rank.js reads it. It covers a page's `main`, less what has `data-search="skip"`.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypedDict

from bs4 import BeautifulSoup, NavigableString, Tag
from bs4.element import PageElement

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
WHOLE = {"tr", "dt", "dd", "pre", *HEADINGS}  # what is inside these is no block of its own
BLOCKS = {"p", "li", "figcaption", "caption", *WHOLE}
UNREAD = {"script", "style", "svg", "video", "button", "nav", "thead", "samp", "annotation"}
DEFINED_IN_CODE = re.compile(r"^ *(?:def|class) (\w+)", re.MULTILINE)
FIELD = re.compile(r"(\w+)(?: = .+)?")  # a dt of code such as `gamma = 0.99`
BETWEEN_TERMS = re.compile(r", | and | \(|\)")
ID_BYTES = 3

AFTER_A_FUNCTION = "\u2061"
SPACED_OPERATORS = set("=≈≠<>≤≥←→∼∈+−×⋅∣")
ACCENTS = {"^": "\u0302", "ˉ": "\u0304", "‾": "\u0304", "˙": "\u0307", "~": "\u0303"}
SCRIPTS = {
    "_": str.maketrans("0123456789+−", "₀₁₂₃₄₅₆₇₈₉₊₋"),
    "^": str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
}

Kind = Literal["term", "error", "name", "field", "title", "heading", "code", "text"]


class Block(TypedDict):
    id: str
    kind: Kind
    section: str  # the heading that it is under
    title: str  # a heading's or a dt's own words
    text: str
    defines: list[str]  # the terms, names or error messages that it explains


class Page(TypedDict):
    address: str
    title: str
    blocks: list[Block]


def grouped(formula: str) -> str:
    return formula if re.fullmatch(r"[\w.′]+", formula) else f"({formula})"


def script(sign: str, formula: str) -> str:
    """A subscript or a superscript: in small characters where Unicode has them."""
    formula = formula.replace(" ", "")
    if re.fullmatch(r"[\d+−′∗]+", formula):
        return formula.translate(SCRIPTS[sign])
    return sign + grouped(formula)


def attach(base: str, scripts: str) -> str:
    """A space that follows the base moves to after its scripts."""
    return base.rstrip() + scripts + (" " if base.endswith(" ") else "")


def in_one_line(node: Tag) -> str:
    """MathML, as one would type it."""
    parts = [in_one_line(child) for child in node.find_all(recursive=False)]
    match node.name, parts:
        case "annotation", _:
            return ""
        case "mo", [] if node.text in SPACED_OPERATORS:
            return f" {node.text} "
        case "mo", [] if node.text in (",", "∑", AFTER_A_FUNCTION):
            return node.text.strip(AFTER_A_FUNCTION) + " "
        case "mi", [] if len(node.text) > 1:  # such as log
            return f" {node.text}"
        case "mover", [base, accent] if accent in ACCENTS:
            return base + ACCENTS[accent]
        case "msub" | "munder", [base, below]:
            return attach(base, script("_", below))
        case "msup" | "mover", [base, above]:
            return attach(base, script("^", above))
        case "msubsup" | "munderover", [base, below, above]:
            return attach(base, script("_", below) + script("^", above))
        case "mfrac", [above, below]:
            return f"{grouped(above)}/{grouped(below)} "
        case "msqrt", _:
            return "√" + grouped("".join(parts))
        case "mtable", _:
            return "; ".join(parts)
        case "mtr" | "mspace", _:
            return " ".join(parts) + " "
        case _:
            return "".join(parts) or node.text


def formula_of(math: Tag) -> str:
    signed = re.sub(r"(^|[(\[,=]) *− +", r"\1 −", in_one_line(math))  # a sign, not a subtraction
    return re.sub(r"(?<=[(\[∇]) +", "", signed).strip()


def has_class(element: Tag, name: str) -> bool:
    return name in element.get_attribute_list("class")


def is_skipped(element: Tag) -> bool:
    return (
        element.name in UNREAD
        or element.get("data-search") == "skip"
        or element.get("aria-hidden") == "true"  # as is KaTeX's second copy of each formula
    )


def is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name in BLOCKS


def written(node: PageElement, *, whole: bool) -> str:
    """What a reader sees. Unless `whole`, that leaves out the blocks inside."""
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""  # a comment is a subclass
    if is_skipped(node):
        return ""
    if node.name == "math":
        return formula_of(node)
    inside = [child for child in node.children if whole or not is_block(child)]
    text = "".join(written(child, whole=whole) for child in inside)
    if node.name in ("td", "th") and text.strip() and node.find_next_sibling():
        return f"{text} · "
    if has_class(node, "katex") and node.next_sibling:  # one of a displayed row of formulae
        return f"{text} "
    return f" {text} " if node.name in ("br", "small", *BLOCKS) else text


def text_of(element: Tag) -> str:
    text = written(element, whole=element.name in WHOLE)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def blocks_in(element: Tag) -> Iterator[Tag]:
    for child in element.find_all(recursive=False):
        if is_skipped(child):
            continue
        if child.name in BLOCKS and child.name != "dd":  # which goes with its dt
            yield child
        if child.name not in WHOLE:
            yield from blocks_in(child)


def is_only_links(element: Tag) -> bool:
    """Such a block is a way to somewhere else, which search finds for itself."""
    links = element.find_all("a")
    return bool(links) and all(s.find_parent("a") for s in element.strings if re.search(r"\w", s))


def describe(element: Tag) -> tuple[Kind, str, str, list[str]]:
    """A block's kind, its title, its text and what it defines."""
    text = text_of(element)
    if element.name == "dt":
        meaning = element.find_next_sibling("dd")
        explained = text_of(meaning) if meaning else ""
        messages = [text_of(code) for code in element.find_all("code")]
        if not messages:
            return "term", text, explained, [text, *filter(None, BETWEEN_TERMS.split(text))]
        if field := FIELD.fullmatch(text):
            return "field", text, explained, [field[1]]
        return "error", text, explained, messages
    if has_class(element, "name"):
        return "name", text, "", [text, str(element.get("id", text))]
    if element.name in HEADINGS:
        return "title" if element.name == "h1" else "heading", text, "", [text]
    if element.name == "pre":
        return "code", "", text, DEFINED_IN_CODE.findall(written(element, whole=True))
    bold = [text_of(strong) for strong in element.find_all("strong")]
    return "text", "", text, [words for words in bold if words and words in text]


def identify(element: Tag, words: str, taken: set[str]) -> str:
    """An id made from the words keeps a shared link working when the page round it changes."""
    while not element.get("id"):
        name = "at-" + hashlib.blake2s(words.encode(), digest_size=ID_BYTES).hexdigest()
        if name not in taken:
            element["id"] = name
            taken.add(name)
        words += " again"
    return str(element["id"])


def index_page(main: Tag, address: str) -> Page:
    taken = {str(element["id"]) for element in main.select("[id]")}
    blocks: list[Block] = []
    section = ""
    for element in blocks_in(main):
        kind, title, text, defines = describe(element)
        if not (title or text) or (element.name not in HEADINGS and is_only_links(element)):
            continue
        name = identify(element, title or text, taken)
        under = "" if element.name in HEADINGS else section
        blocks.append(
            Block(id=name, kind=kind, section=under, title=title, text=text, defines=defines)
        )
        if kind in ("heading", "name"):
            section = title
    titles = (block["title"] for block in blocks if block["kind"] == "title")
    return Page(address=address, title=next(titles, address), blocks=blocks)


def write_index(pages: dict[Path, BeautifulSoup], root: Path) -> None:
    """Write root/search.json. Blocks gain ids, so the pages must be written afterwards."""
    index = [
        index_page(page.main, path.relative_to(root).as_posix())
        for path, page in sorted(pages.items())
        if page.main and path.name != "404.html"
    ]
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    (root / "search.json").write_text(text, encoding="utf-8")
