"""Snakemake's limit on jobs a second, whose timers would fill a core in a long study."""

import re
import sys

import pytest

from support.commands import check_out, run
from support.scripted import write_study


@pytest.mark.parametrize(
    ("options", "limit"), [((), sys.maxsize), (("--max-jobs-per-timespan", "7/1s"), 7)]
)
def test_only_a_limit_that_the_user_sets_is_kept(workdir, options, limit):
    check_out(workdir)
    write_study(cells=["dictator.baseline"])
    words = ("table_s4", "--cores", 1, "--verbose", *options, "--config", "study=scripted")
    done = run("snakemake", *words)
    assert done.returncode == 0, done.stdout
    assert int(re.findall(r"after job selection: .*'_job_count': (\d+)", done.stdout)[0]) == limit
