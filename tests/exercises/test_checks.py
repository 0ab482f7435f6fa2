"""The checks, against the posts' own stubs and solutions, wrong solutions and other right ones."""

import ast
from functools import cache

import other_styles
import pytest
import torch
from mistakes import MISTAKES

from tools import lesson
from tools.definitions import definitions
from tools.parts import Exercise


def coding_exercises():
    """For each function that a reader writes: its post, its stub and its published solution."""
    for post in lesson.read_all():
        for stub in (exercise.stub for exercise in post.each(Exercise) if exercise.stub):
            (name,) = (n.name for n in ast.parse(stub.source).body if hasattr(n, "name"))
            (solution,) = (s for s in post.solution_code if f"check_{name}({name})" in s)
            yield name, (post.entry.name, stub.source, solution)


EXERCISES = dict(coding_exercises())
STYLES = [name for name in vars(other_styles) if name[-1].isdigit()]
each_exercise = pytest.mark.parametrize("name", EXERCISES)
imports_of = cache(definitions)


@pytest.fixture
def verdict(capsys):
    def run(name, code, **extra):
        exec(code, imports_of(EXERCISES[name][0]) | extra)
        return capsys.readouterr().out

    return run


def test_every_coding_exercise_has_wrong_solutions_and_another_style():
    assert set(EXERCISES) == set(MISTAKES) == {name[:-2] for name in STYLES}


@each_exercise
def test_an_untouched_exercise_is_not_attempted(name, verdict):
    assert verdict(name, EXERCISES[name][1]).startswith("Not attempted.")


@each_exercise
def test_the_published_solution_passes_and_leaves_the_seed_alone(name, verdict):
    before = torch.get_rng_state()
    assert verdict(name, EXERCISES[name][2]) == "Correct.\n"
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("style", STYLES)
def test_another_style_passes(style, verdict):
    name, answer = style[:-2], getattr(other_styles, style)
    assert verdict(name, f"check_{name}(answer)", answer=answer) == "Correct.\n"


@pytest.mark.parametrize(
    ("name", "right", "wrong", "diagnosis"),
    [(name, *mistake) for name, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_a_mistake_gets_its_own_diagnosis(name, right, wrong, diagnosis, verdict):
    solution = EXERCISES[name][2]
    assert right in solution
    said = verdict(name, solution.replace(right, wrong))
    assert said.startswith("Not yet.")
    assert diagnosis in said.splitlines()[0]


@each_exercise
@pytest.mark.parametrize("body", ["pass", "return 0", "return 'text'", "return [float('nan')] * 3"])
def test_nonsense_is_refused_without_stopping_the_notebook(name, body, verdict):
    code = EXERCISES[name][1].replace("raise NotImplementedError", body)
    assert verdict(name, code).startswith("Not yet.")


def test_an_error_is_reported_with_the_readers_own_line(verdict):
    def target(*_):
        return undefined  # noqa: F821

    said = verdict("target", "check_target(target)", target=target)
    assert "NameError" in said
    assert "return undefined" in said


def test_a_result_in_place_of_a_function_is_explained(verdict):
    assert "the function itself" in verdict("target", "check_target(10.0)")


def test_an_interrupt_is_not_swallowed(verdict):
    with pytest.raises(KeyboardInterrupt):
        verdict(
            "target", EXERCISES["target"][1].replace("NotImplementedError", "KeyboardInterrupt")
        )
