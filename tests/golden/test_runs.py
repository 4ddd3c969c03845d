"""The release's studies plan the same runs, and put the same words to a model.

`every_key` and its folder use every config key of the release, so each is still accepted.
"""

import contextlib

import pytest

from .common import expected
from .studies import STUDIES, played_runs, prepare, run_identities


@pytest.fixture(scope="module", params=STUDIES)
def study(request, tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("study")):
        prepare(request.param)
        yield request.param


def test_runs_keep_their_identities(study):
    assert run_identities(study) == expected(f"identities/{study}")


def test_prompts_payoffs_and_measures_are_the_same(study):
    assert played_runs(study) == expected(f"prompts/{study}")
