"""The release's reference record gives the tables that it gave then."""

import contextlib
import csv
import io

import pytest

from .common import expected
from .tables import build_tables, differences, open_reference, released

RELEASED = released("reference")


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("reference")):
        open_reference()
        return build_tables("reference", RELEASED)


@pytest.mark.parametrize("name", RELEASED)
def test_a_table_is_as_released(tables, name):
    assert differences(name, tables[name], RELEASED[name]) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "faults"),
    [
        ("table_3", ",0.063177363908,", ",0.063177363909,", 0),
        ("table_3", ",0.063177363908,", ",0.063177463908,", 1),
        ("table_3", ",0.404814814815,", ",0.406,", 0),  # the end of a bootstrap interval
        ("table_3", ",0.404814814815,", ",0.41,", 1),
        ("table_3", ",0.404814814815,", ",,", 1),
        ("table_3", "not run", "Not run", 1),
        ("table_3", "distance_low,", "distance_lower,", 1),
        ("table_s2", ",0.00293402360715,", ",0.002934025,", 1),
    ],
)
def test_the_comparison_allows_only_rounding_and_resampling(name, old, new, faults):
    assert old in RELEASED[name]
    assert len(differences(name, RELEASED[name].replace(old, new, 1), RELEASED[name])) == faults


def test_no_table_loses_a_column_of_the_release():
    """`regenerate` never rewrites columns.json, so a corrected table cannot drop one unseen."""
    for key, columns in expected("columns").items():
        study, name = key.split("/")
        header = next(csv.reader(released(study)[name].splitlines()))
        assert set(columns.split()) - set(header) == set(), key


def test_noise_earns_no_threshold_and_a_low_legal_mass_no_tier(tables):
    def rows(name):
        return list(csv.DictReader(io.StringIO(tables[name])))

    schedule = rows("table_s5")
    exact = [float(v) for row in schedule for k, v in row.items() if k.endswith("_exact")]
    assert len(exact) == 54 and max(exact) < 0.5
    assert {row["threshold"] for row in schedule} == {""}
    punishment = [row for row in rows("table_2") if row["claim"].startswith("punish")]
    assert [(r["tier"], r["tier_grade"]) for r in punishment] == [("", "Untestable")] * 2
