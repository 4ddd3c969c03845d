"""Populations and edge lists are read as human data are."""

import io
import re
from collections import Counter
from pathlib import Path

import networkx as nx
import polars as pl
import pytest

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.experiments.custom.checking import check_study
from silica.experiments.custom.splits import groups_by
from silica.extend import DataFile, Network
from silica.games.population import Population
from silica.provenance.verify import verify
from silica.record.identity import identities
from silica.record.manifest import run_files
from silica.tidy.export import export
from support.custom_work import play_all, write, write_own
from support.scripted import write_study

pytestmark = pytest.mark.usefixtures("workdir")
STAFF = (
    'trade,years,pay,code\ncook,4,900,007\nn/a,9,"3,100",008\npilot,NaN,"11,500",009\n'
    'tailor,-9,700,010\nAverage adjuster,2,"1,050",011\n'
)


def population(content=STAFF, template="You are a {trade}.", **keys):
    return Population(file=str(write("people.csv", content)), template=template, **keys)


def study_of(**keys):
    write("people.csv", STAFF)
    given = {"file": "people.csv", "template": "{trade}", "missing": ["n/a"], "games": ["dilemma"]}
    write_own(populations={"folk": given | keys})
    return write_study(cells=["dilemma.folk"], runs={"repeated": 4})


def test_nobody_is_told_a_missing_value():
    with pytest.raises(SilicaError, match=r"people\.csv, line 3: trade 'n/a' is missing"):
        population().personas  # noqa: B018
    trades = population(template="{trade}", missing=["n/a"]).personas
    assert trades == ["cook", "pilot", "tailor", "Average adjuster"]


def test_splits_follow_the_people_who_are_left():
    people = population(missing=["n/a", -9], split_by=["years", "pay"], decimal=".")
    assert groups_by(people, "years")[0] == ["4", "not given", "not given", "2"]
    assert groups_by(people, "pay")[1] == ["700", "900", "1,050", "11,500", "not given"]
    with pytest.raises(SilicaError, match="line 4: pay '11,500' may have decimals or thousands"):
        groups_by(population(missing=["n/a"], split_by=["pay"]), "pay")


def test_quartiles_are_those_of_the_numbers_that_are_there():
    pays = [f"{n * 150:,.2f}" for n in range(1, 17)]
    content = "trade;pay\n" + "".join(f"cook;{pay}\n" for pay in ["NaN", *pays[::-1], "NA"])
    groups, order = groups_by(population(content, split_by=["pay"]), "pay")
    assert order == [*(f"{pays[n]} to {pays[n + 3]}" for n in (0, 4, 8, 12)), "not given"]
    assert list(Counter(groups).values()) == [2, 4, 4, 4, 4]


def test_a_filter_chooses_people_and_check_accounts_for_the_rest():
    study = study_of(filter={"code": {"at_most": 10}}, split_by=["years"])
    said = "\n".join(check_study(study, False))
    assert "3 rows of trade\n  1 dropped: filtered on code\n  1 dropped: no value in trade" in said
    assert "1 with no years, first at people.csv, line 4" in said


def test_the_record_and_the_export_keep_each_person_s_id():
    task = play_all(study := study_of(id="code")).task("Scripted", "dilemma.folk")
    known = {("cook", "007"), ("pilot", "009"), ("tailor", "010"), ("Average adjuster", "011")}
    export(study, Path("out"), ["parquet"], True)
    for files in (run_files(task), "out/decisions.parquet"):
        assert set() < set(pl.read_parquet(files)["system", "persona_id"].rows()) <= known
    assert list(verify(study, Counter())) == []
    assert identities(task, "") != identities(study_of().task("Scripted", "dilemma.folk"), "")
    with pytest.raises(SilicaError, match="line 3: code '1' comes twice"):
        population("trade,code\ncook,001\npilot,1\n", id="code").ids  # noqa: B018


def test_qualtrics_header_rows_are_nobody():
    content = 'Finished,Q3\nFinished,Your trade?\n"{""ImportId"":""a""}",x\n1,cook\n1,pilot\n'
    assert population(content, "{Q3}").personas == ["cook", "pilot"]


def saved(write_graph, graph):
    write_graph(graph, buffer := io.BytesIO())
    return buffer.getvalue()


WEIGHTED = nx.Graph()
WEIGHTED.add_weighted_edges_from([(1, 2, 1), (2, 3, 0.5), (3, 10, 2), (1, 10, 0)])
LINES = {
    "table": "source,target\n1,2\n2,3\n3,10\n",
    "comments": "# Who knows whom\nsource,target\n1,2\n# a, b, c\n#2,10\n2,3\n3,10\n",
    "weights": "Source;Target;Weight\n1;2;1\n2;3;0,5\n3;10;2\n1;10;0\n",
    "three decimals": "source,target,weight\n1,2,1.125\n2,3,2.333\n3,10,1\n1,10,0\n",
    "number signs": "source,target\n#1,#2\n#2,#3\n#3,#4\n",
    "spellings": "source,target\n01,2\n2.0,3\n003,10\n",
    "names": "source,target\nAnn,Bo\nbo,Cy\nCy,Di\n",
    "plain": "# ties\n% more\n1 2\n2\t3  # cousins\n\n3 10\n",
    "plain with a header": "source target weight\n1 2 1\n2 3 1\n3 10 1\n1 10 0.0\n",
    "gephi": saved(nx.write_graphml, WEIGHTED).replace(b'"weight"', b'"Weight"'),
    "no header": "1,2\n2,3\n3,10\n",
    "networkx": saved(nx.write_edgelist, WEIGHTED),
    "networkx weighted": saved(nx.write_weighted_edgelist, WEIGHTED),
    "graphml": saved(nx.write_graphml, WEIGHTED),
}


def links(content, **keys):
    return Network(edges={"file": str(write("ties", content))} | keys).links(4, Stream())


@pytest.mark.parametrize("form", LINES)
def test_a_line_of_four_is_the_same_in_every_form(form):
    assert links(LINES[form]) == [(0, 1), (1, 2), (2, 3)]


def test_other_columns_can_be_named():
    content = "a,b,met\n1,2,3\n2,3,1\n3,4,1\n4,1,0\n"
    assert len(links(content, columns=["a", "b"], weight="met")) == 3
    declared = DataFile(file="ties", columns=["a", "b"])
    assert len(Network(edges=declared).links(4, Stream())) == 4
    with pytest.raises(SilicaError, match="edge 1: met '' is no weight"):
        links(LINES["graphml"], weight="met")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(nx.write_gml, WEIGHTED), "or GraphML"),
        (saved(nx.write_gexf, WEIGHTED), "or GraphML"),
        (saved(nx.write_pajek, nx.path_graph(4)), "or GraphML"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "or GraphML"),
        ("1 2 3\n2 4\n3 4\n", "or GraphML"),
        ("from,to\n1,2\n2,3\n3,4\n", "Name the two ends under `columns`"),
        ("source,target\n1,2\n2,NA\n", "line 3: target 'NA' is missing"),
        ("source,target\n1,2\n2,02\n", "line 3: target '02' is tied to itself"),
        ("1 2 1\n2 3 -1\n", "line 2: weight '-1' is no weight"),
        ("1 2 1\n2 3 1\n3 4 1\n4 5 0\n", "line 4: target '5' has no tie"),
        (saved(nx.write_graphml, nx.empty_graph(2)), "'0' has no tie"),
    ],
    ids=range(11),
)
def test_a_faulty_edge_list_is_refused_with_the_fix(content, message):
    with pytest.raises(SilicaError, match=f"^ties.*{re.escape(message)}"):
        links(content)


def test_a_founder_that_there_is_not_is_named_by_its_cell():
    def study(edges):
        return write_study(cells=["diffusion.*"], diffusion={"networks": {"ours": edges}})

    write("ties.csv", "source,target\n1,2\n2,3\n3,5\n5,44\n")
    with pytest.raises(SilicaError, match=r"ties\.csv, line 5: target '44' .* no founder 44"):
        study({"edges": {"file": "ties.csv"}})
    with pytest.raises(SilicaError, match="no founder 44"):
        study([[1, 2], [2, 3], [3, 5], [5, 44]])
    assert study([[1, 2], [2, 3], [3, 5], [5, 4]]).cells


def test_a_network_that_does_not_fit_is_refused_on_loading_with_its_own_files():
    write("ties.csv", LINES["table"])
    games = {"naming": {"network": {"edges": {"file": "ties.csv"}}}}
    with pytest.raises(SilicaError, match=r"^config/studies/scripted.yaml: .*ties.csv joins 4 no"):
        write_study(cells=["naming.baseline"], games=games)
