"""Each study in data/ is the one that its record describes."""

import hashlib

import pytest
from stored_runs import seed_counts

import lib

STUDIES = sorted(path.stem for path in (lib.DATA / "studies").glob("*.csv"))


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_matches_its_record_and_has_five_seeds_of_everything(name):
    table = (lib.DATA / "studies" / f"{name}.csv").read_bytes()
    assert lib.load_record(f"studies/{name}")["sha256"] == hashlib.sha256(table).hexdigest()
    assert min(seed_counts(name)) >= 5
