"""What the source of `lib` says about a name, as griffe reads it."""

import inspect
import pkgutil
import pprint
from dataclasses import dataclass, field
from functools import cache

import griffe
import gymnasium as gym

import lib
from tools import ROOT
from tools.site.reference.outline import Entry

WIDTH = 44  # a signature that is longer than this has one parameter to a line
FIELDS_NAMED = 3  # in the signature of a class whose fields are all listed below it
STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}


@dataclass(frozen=True)
class Field:
    name: str
    default: str
    meaning: str


@dataclass(frozen=True)
class Definition:
    signature: str = ""
    docstring: str = ""
    fields: list[Field] = field(default_factory=list)


@cache
def package() -> griffe.Object | griffe.Alias:
    return griffe.load(lib.__name__, search_paths=[ROOT], allow_inspection=False)


def find(path: str) -> griffe.Object:
    return package().modules_collection[path]


def define(entry: Entry) -> Definition:
    if entry.path in gym.registry:
        return environment(entry.path)
    value = pkgutil.resolve_name(entry.path)  # so the page lists only what can be imported
    if entry.level == 4:
        return member(entry.name, find(defined_at(entry.path)))
    if not (inspect.isclass(value) or inspect.isfunction(value)) or value.__module__ == "typing":
        return constant(entry.name, value)
    source = find(f"{value.__module__}.{value.__name__}")
    if isinstance(source, griffe.Class):
        return class_definition(entry, source)
    return member(entry.name, source)


def defined_at(path: str) -> str:
    """Where a member is defined, if its class is offered by another module, as `lib.Run` is."""
    owner_path, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(owner_path)
    return f"{owner.__module__}.{owner.__name__}.{name}"


def environment(name: str) -> Definition:
    source = find(str(gym.spec(name).entry_point).replace(":", "."))
    assert isinstance(source, griffe.Class)
    signature = call("gym.make", [f'"{name}"', *parameters(source.parameters)])
    summary = docstring(source).removeprefix(f"`{name}`: ")  # the heading has said that
    return Definition(signature, capitalised(summary))


def constant(name: str, value: object) -> Definition:
    """Its value, if that is plain. Its meaning comes from the outline."""
    if not is_plain(value):
        return Definition()
    text = pprint.pformat(value, width=WIDTH, compact=True, underscore_numbers=True)
    text = double_quoted(text)
    if "\n" in text:
        return Definition(f"{name} = (\n    " + text[1:-1].replace("\n ", "\n    ") + ",\n)")
    return Definition(f"{name} = {text}")


def is_plain(value: object) -> bool:
    """Whether it is a number, a string or a plain tuple of those."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    return isinstance(value, int | float | str)


def member(name: str, source: griffe.Object) -> Definition:
    """A function, a method or a property."""
    if isinstance(source, griffe.Function):
        result = "" if str(source.returns) == "None" else f" -> {source.returns}"
        return Definition(call(name, parameters(source.parameters), result), docstring(source))
    assert isinstance(source, griffe.Attribute)
    return Definition(f"{name}: {source.annotation}", docstring(source))


def class_definition(entry: Entry, source: griffe.Class) -> Definition:
    """A class whose fields are explained has a list of them, in place of a long signature."""
    declared = declared_fields(source)
    meanings = {each.name: comment(each) for each in declared} | entry.meanings
    if any(meanings.values()):
        if unexplained := [name for name, meaning in meanings.items() if not meaning]:
            raise ValueError(f"These fields of {entry.name} have no comment: {unexplained}.")
        fields = [
            Field(each.name, default(each), sentence(meanings[each.name])) for each in declared
        ]
        names = [each.name for each in declared]
        if len(names) > FIELDS_NAMED:
            names[FIELDS_NAMED:] = ["..."]
        return Definition(f"{entry.name}({', '.join(names)})", docstring(source), fields)
    if declared:
        words = [parameter(each.name, each.annotation, default(each)) for each in declared]
        return Definition(call(entry.name, words), docstring(source))
    signature = call(entry.name, parameters(source.parameters)) if source.parameters else ""
    text = docstring(source)
    # An environment's docstring stands once, under its registered name.
    registered = any(text.startswith(f"`{name}`") for name in gym.registry)
    return Definition(signature, "" if registered else text)


def declared_fields(source: griffe.Class) -> list[griffe.Attribute]:
    """The fields of a dataclass or a named tuple. Other classes have none."""
    if "dataclass" not in source.labels and "NamedTuple" not in map(str, source.bases):
        return []
    return [each for each in source.attributes.values() if "property" not in each.labels]


def default(attribute: griffe.Attribute) -> str:
    """A field's default, if it has one."""
    value = attribute.value
    if isinstance(value, griffe.ExprCall) and value.canonical_path == "dataclasses.field":
        given = dict(str(argument).split("=", 1) for argument in value.arguments)
        factory = given.get("default_factory")
        return f"{factory}()" if factory else given.get("default", "")
    text = "" if value is None else str(value)
    return f"{int(text):_}" if text.isdigit() else text


def comment(attribute: griffe.Attribute) -> str:
    """The comment at the end of a field's line. griffe itself keeps only docstrings."""
    return attribute.lines[-1].partition("  # ")[2]


def docstring(source: griffe.Object) -> str:
    return source.docstring.value if source.docstring else ""


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def sentence(text: str) -> str:
    return capitalised(text).removesuffix(".") + "."


def parameters(given: griffe.Parameters) -> list[str]:
    words: list[str] = []
    for each in given:
        if each.name == "self":
            continue
        starred = any(word.startswith("*") for word in words)
        if each.kind is griffe.ParameterKind.keyword_only and not starred:
            words.append("*")
        if each.kind in STARS:
            words.append(STARS[each.kind] + each.name)
        else:
            words.append(parameter(each.name, each.annotation, str(each.default or "")))
    return words


def parameter(name: str, annotation: str | griffe.Expr | None, value: str) -> str:
    text = f"{name}: {annotation}" + (f" = {value}" if value else "")
    return double_quoted(text)


def double_quoted(code: str) -> str:
    """Strings as the course writes them. griffe and pprint use single quotes."""
    return code.replace("'", '"')


def call(name: str, words: list[str], result: str = "") -> str:
    line = f"{name}({', '.join(words)}){result}"
    if len(line) <= WIDTH or not words:
        return line
    return "\n".join([f"{name}(", *(f"    {word}," for word in words), f"){result}"])
