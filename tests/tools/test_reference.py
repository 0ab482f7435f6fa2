"""The reference lists what readers use and nothing else, and its examples run."""

import ast
import dataclasses
import inspect
import json
import pkgutil
import re
import subprocess
import sys
from typing import NamedTuple

import gymnasium as gym
import pytest

import lib
from lib import viz
from lib.agents.dqn import DQNSettings
from lib.agents.ppo import PPOSettings
from lib.agents.sac import SACSettings
from tools import ROOT
from tools.site import reference as module

OPENING = (ROOT / "docs" / "reference.qmd").read_text("utf-8")
PAGE = module.reference()
HEADING = re.compile(r"^(#{3,4}) `(\S+)` \{#(\S+) \.name\}\n(.*?)(?=^#{2,4} |\Z)", re.M | re.S)
FROM_LIB = re.compile(r"^[> ]*from (lib\S*) import (\([^)]*\)|.*)", re.M)
# The types of what lib hands over. A reader meets these without importing them.
RETURNED = {"Scores", "Episode", "GreedyPolicy", "Comparison", "Learner"}


class Entry(NamedTuple):
    hashes: str
    name: str
    id: str
    body: str


ENTRIES = [Entry(*parts) for parts in HEADING.findall(PAGE)]
BY_ID = {entry.id: entry for entry in ENTRIES}
IDS = {*BY_ID, *re.findall(r"^## .*\{#(\S+)\}", OPENING + PAGE, re.M)}


def block(kind, text):
    (code,) = re.findall(rf"^```\{{\.python \.{kind}\}}\n(.*?)\n```", text, re.M | re.S)
    return code


def readers_pages():
    for path in sorted((ROOT / "posts").glob("*.ipynb")):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        yield "\n".join("".join(cell["source"]) for cell in cells)
    for path in sorted((ROOT / "docs").glob("*.qmd")):
        yield path.read_text("utf-8")


def imported(text):
    """The path of each name that the text imports from lib, or uses from a module so imported."""
    for source, names in FROM_LIB.findall(text):
        for alias in ast.parse(f"from {source} import {names}").body[0].names:
            path = f"{source}.{alias.name}"
            if inspect.ismodule(pkgutil.resolve_name(path)):
                used = re.findall(rf"(?<![\w/.]){alias.asname or alias.name}\.(\w+)", text)
                yield from (f"{path}.{name}" for name in used)
            elif not (source.startswith("lib.exercises.") and alias.name.startswith("check_")):
                yield path


def test_everything_that_lib_offers_has_an_entry_and_a_place_in_the_index():
    offered = {f"lib.{name}" for name in lib.__all__}
    assert {entry.name for entry in ENTRIES if entry.name.startswith("lib.")} == offered
    assert offered <= set(re.findall(r"\]\(#(\S+?)\)", OPENING))


def test_the_figures_are_exactly_what_viz_exports():
    exported = {
        f"viz.{name}"
        for name, value in vars(viz).items()
        if not name.startswith("_") and not inspect.ismodule(value)
    }
    section = PAGE.split("{#figures-and-replays}")[1].split("\n## ")[0]
    assert {name for _, name, _, _ in HEADING.findall(section)} == exported


def test_each_of_the_courses_environments_has_an_entry():
    registered = {name for name in gym.registry if name.startswith("Course/")}
    assert {entry.name for entry in ENTRIES if "/" in entry.name} == registered


def test_every_name_that_a_lesson_or_a_page_imports_has_an_entry():
    wanted = {path for text in readers_pages() for path in imported(text)}
    assert {"lib.memory.Step", "lib.envs.sound_rules.strain", "lib.envs.flight_turn.fly"} <= wanted
    assert {path for path in wanted if not {path, path.removeprefix("lib.")} & IDS} == set()


def test_it_leads_with_what_a_reader_calls():
    assert [entry.name for entry in ENTRIES[:4]] == [
        "lib.train",
        "lib.evaluate",
        "lib.rollout",
        "lib.Run",
    ]


def test_every_heading_below_a_section_is_a_name_with_an_id_of_its_own():
    assert len(re.findall(r"^###", PAGE, re.M)) == len(BY_ID)


def test_links_into_the_page_lead_somewhere():
    wanted = set(re.findall(r"\]\(#(\S+?)\)", OPENING + PAGE))
    for text in readers_pages():
        wanted.update(re.findall(r"reference\.qmd#([\w.-]+)", text))
    released = {"playing-training-and-saving", "playing-and-remembering", "figures-and-replays"}
    released |= {"environments", "learners", "probes"}
    assert (wanted | released) - IDS == set()


@pytest.mark.parametrize("settings", [lib.Recipe, DQNSettings, SACSettings, PPOSettings])
def test_every_setting_has_its_default_and_its_meaning(settings):
    (entry,) = (each for each in ENTRIES if each.name.removeprefix("lib.") == settings.__name__)
    items = re.findall(r"^`(\w+)`(?: = `(.*)`)?\n:   \S+ \S+", entry.body, re.M)
    shown = {name: ast.literal_eval(text) if text else dataclasses.MISSING for name, text in items}
    assert shown == {field.name: field.default for field in dataclasses.fields(settings)}


@pytest.mark.parametrize("name", ["train", "evaluate", "rollout", "run_study", "Run"])
def test_a_signature_has_the_functions_parameters(name):
    signature = block("signature", BY_ID[f"lib.{name}"].body).removeprefix("lib.")
    namespace = vars(lib.evaluation).copy()
    exec(f"from __future__ import annotations\ndef {signature}: ...", namespace)

    def described(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    assert described(namespace[name]) == described(getattr(lib, name))


def test_examples_use_their_names_and_are_narrow():
    for entry in ENTRIES:
        example = block("example", entry.body)
        assert max(map(len, example.splitlines())) <= 70, entry.name
        if entry.hashes == "####":
            assert f".{entry.name.partition('.')[2]}" in example, entry.name
        elif entry.name not in RETURNED:
            assert entry.name in example, entry.name


def test_every_example_runs_in_an_empty_folder(tmp_path):
    # Each name's example starts from the preamble alone, so none can lean on another's variables.
    lines = [block("preamble", OPENING), "preamble = dict(globals())"]
    for entry in ENTRIES:
        if entry.hashes == "###":
            lines.append("names = dict(preamble, __name__='__main__')")
        lines.append(
            f"exec(compile({block('example', entry.body)!r}, {entry.id!r}, 'exec'), names)"
        )
        if entry.hashes == "###" and "/" not in entry.name and entry.name not in RETURNED:
            lines.append(f"eval({entry.name!r}, names)")  # the heading works as it is written
    result = subprocess.run(
        [sys.executable, "-"], input="\n".join(lines), cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize(
    ("entry", "error", "words"),
    [
        ("### viz.board\n```python\n1\n```", AttributeError, "board"),
        ("### lib.train\nNo example.", ValueError, "lib.train has 0 examples"),
        ("### lib.DATA\n```python\n1\n```", ValueError, "does not explain it"),
        ("### DQNSettings from lib.agents.dqn\n```python\n1\n```", ValueError, "no comment"),
    ],
)
def test_an_entry_that_would_mislead_stops_the_build(entry, error, words, tmp_path, monkeypatch):
    outline = tmp_path / "outline.md"
    outline.write_text(f"## A section\n\n{entry}\n", "utf-8")
    monkeypatch.setattr(module, "OUTLINE", outline)
    with pytest.raises(error, match=words):
        module.reference()
