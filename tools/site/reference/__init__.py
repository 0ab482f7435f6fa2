"""The reference for `lib`: the order and examples of docs/_reference.md, filled in from `lib`."""

from tools import ROOT
from tools.site.reference.definitions import Definition, Field, define
from tools.site.reference.outline import Entry, Section, read_outline

OUTLINE = ROOT / "docs" / "_reference.md"
TO_INDEX = "[Back to the index](#index){.to-index}"


def reference() -> str:
    """The page's sections, as Pandoc Markdown."""
    sections = read_outline(OUTLINE.read_text("utf-8"))
    return "\n\n".join(block for section in sections for block in blocks(section) if block) + "\n"


def blocks(section: Section) -> list[str]:
    names = [f"[`{entry.name}`](#{entry.id})" for entry in section.entries if entry.level == 3]
    result = [section.heading, section.text, div("names", ", ".join(names))]
    for entry in section.entries:
        result += entry_blocks(entry, define(entry))
    return [*result, TO_INDEX]


def entry_blocks(entry: Entry, definition: Definition) -> list[str]:
    if not (definition.docstring or entry.text):
        raise ValueError(f"{entry.name} has no docstring, and {OUTLINE.name} does not explain it.")
    return [
        f"{'#' * entry.level} `{entry.name}` {{#{entry.id} .name}}",
        code("signature", definition.signature),
        definition.docstring,
        entry.text,
        div("fields", "\n\n".join(map(field_item, definition.fields))),
        code("example", entry.example),
    ]


def field_item(field: Field) -> str:
    default = f" = `{field.default}`" if field.default else ""
    return f"`{field.name}`{default}\n:   {field.meaning}"


def code(kind: str, text: str) -> str:
    return f"```{{.python .{kind}}}\n{text}\n```" if text else ""


def div(kind: str, text: str) -> str:
    return f"::: {{.{kind}}}\n{text}\n:::" if text else ""
