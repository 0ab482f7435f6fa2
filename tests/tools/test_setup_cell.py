"""A notebook's first cell, in a Python that lacks the course. Its pip only reports."""

import subprocess
import sys
import venv

import pytest

from tools.site.setup_cell import setup_code

WHEEL = "bandits_to_flight-0.1.0-py3-none-any.whl"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder)
    return folder / "bin" / "python"


def run_setup(python, source, folder):
    (folder / "pip.py").write_text("import sys\nsys.exit(f'asked for <{sys.argv[-1]}>')")
    command = [python, "-c", setup_code(source)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def test_it_names_a_clash_with_another_lib(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "__init__.py").touch()
    assert "hides the course's lib" in run_setup(sys.executable, "", tmp_path)


def test_with_nothing_to_install_it_says_where_to_put_the_wheel(bare_python, tmp_path):
    assert f"the lesson's page, put it in {tmp_path}," in run_setup(bare_python, "", tmp_path)


def test_it_finds_the_wheel_beside_it_and_passes_over_a_second_download(bare_python, tmp_path):
    (tmp_path / WHEEL).touch()
    (tmp_path / WHEEL.replace(".whl", " (1).whl")).touch()
    error = run_setup(bare_python, "", tmp_path)
    assert f"pip could not install the course:\nasked for <{tmp_path / WHEEL}>" in error


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("path", [r"C:\Users\Zoë O'Neil\new course.whl", "C:\\Users\\x\\", "/a b"])
def test_a_pasted_path_reaches_pip_as_it_is(bare_python, tmp_path, path, quote):
    assert f"asked for <{path}>" in run_setup(bare_python, quote + path + quote, tmp_path)
