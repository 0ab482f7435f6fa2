"""What nbval cannot see: the posts' structure, pictures, solutions and set-up cell."""

import base64
import io
import re
import subprocess
import sys
import venv

import pytest
from matplotlib.image import imread

import lib
from tools import lessons
from tools.author.experiments import SEEDS, code_of, settings_of

POSTS = lessons.posts()
each_post = pytest.mark.parametrize("path", POSTS, ids=lambda path: path.stem)


def code_cells(path):
    return [cell for cell in lessons.read(path).cells if cell.cell_type == "code"]


def test_the_site_lists_every_post():
    assert sorted(POSTS) == sorted((lessons.ROOT / "posts").glob("*.ipynb"))


@each_post
def test_a_post_is_whole_and_was_run_from_top_to_bottom(path):
    cells, text = code_cells(path), path.read_text("utf-8")
    assert cells[0].source == lessons.setup_cell("")
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    ending = ["Summary", "Check yourself", "Exercises", "Sources"]
    assert re.findall(f"## ({'|'.join(ending)})", text) == ending
    assert not re.search(r'"(:::|---\\n)|nbval-skip|site-packages|Warning:', text)
    assert len(text) < 1_100_000


@each_post
def test_exercises_run_from_predicting_to_experimenting_with_hints_and_solutions(path):
    notebook = lessons.read(path)
    kinds = []
    for cell in lessons.tagged(notebook, "exercise"):
        (kind,) = re.findall(r"\*(\w+) · (?:easy|medium|hard) · \d+ minutes\*", cell.source)
        kinds.append(kind)
        after = notebook.cells[notebook.cells.index(cell) + 1 :]
        assert (after[0].cell_type == "code") == (kind == "Write")
        folds = lessons.FOLD.findall(cell.source + after[kind == "Write"].source)
        assert [summary for summary, _ in folds] == ["Hint", "Solution"]
    assert re.fullmatch("(Predict)+(Write)+(Experiment)+", "".join(kinds))
    for stub in lessons.tagged(notebook, "answer"):
        assert stub.outputs[0].text.startswith("Not attempted.")


@each_post
def test_a_question_has_one_right_choice_and_a_reason_for_each(path):
    questions = lessons.tagged(lessons.read(path), "question")
    assert 2 <= len(questions) <= 3
    for cell in questions:
        marks = [
            re.match(r"\*\*([\w ]+)\.\*\* \w", why)[1]
            for _, why in lessons.FOLD.findall(cell.source)
        ]
        assert sorted(marks) == ["Not quite", "Not quite", "Right"]


@each_post
def test_stored_verdicts_are_all_yes_and_are_compared(path):
    for cell in code_cells(path):
        if "lib.verdict(" in cell.source:
            assert "nbval-ignore-output" not in cell.metadata.get("tags", [])
            printed = "".join(output.get("text", "") for output in cell.outputs)
            assert len(re.findall("^Yes: ", printed, re.MULTILINE)) == cell.source.count(
                "lib.verdict("
            )


@each_post
def test_pictures_are_captioned_described_and_not_blank(path):
    cells = [
        c for c in code_cells(path) if any("image/png" in o.get("data", {}) for o in c.outputs)
    ]
    assert cells
    for cell in cells:
        assert lessons.options(cell).keys() >= {"fig-cap", "fig-alt"}
        assert imread(io.BytesIO(base64.b64decode(lessons.picture(cell))))[:, :, :3].std() > 0.05


def test_envs_agents_and_viz_never_import_each_other():
    parts = {"envs", "agents", "viz"}
    for part in parts:
        for path in (lessons.ROOT / "lib" / part).glob("*.py"):
            assert not set(re.findall(r"lib(?:\.| import )(\w+)", path.read_text("utf-8"))) & (
                parts - {part}
            )


def run_setup(python, source, folder):
    command = [python, "-c", lessons.setup_cell(source)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def test_setup_names_a_clash_with_another_lib(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "__init__.py").touch()
    assert "hides the course's lib" in run_setup(sys.executable, "", tmp_path)


def test_setup_stops_at_once_when_it_cannot_install(tmp_path):
    venv.create(tmp_path / "bare")  # it has no pip, so installing fails without a network
    python = tmp_path / "bare" / "bin" / "python"
    assert "Set SOURCE" in run_setup(python, "", tmp_path)
    assert re.search(
        "pip could not install the course:\n.*No module named pip",
        run_setup(python, 'a "b\\', tmp_path),
    )


@pytest.mark.parametrize("name", [path.stem for path in POSTS if code_of(path.stem)])
def test_a_stored_experiment_came_from_the_code_in_its_post(name):
    variants, rows = lib.load_record(f"studies/{name}")["variants"], lib.load_study(name)
    assert all(settings == settings_of(code_of(name)) for settings in variants.values())
    assert set(rows[["variant", "seed"]].tolist()) == {(v, s) for v in variants for s in SEEDS}
