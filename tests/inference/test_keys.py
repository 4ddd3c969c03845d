"""Who is sent a key, and what of a server's entry is published. Only mocks are contacted."""

import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import yaml

from silica.core.errors import SilicaError
from silica.inference.client import key_for
from silica.inference.roster import Weights
from silica.provenance import archive
from silica.provenance.verify import verify
from silica.record.manifest import is_stale
from silica.record.outcomes import aggregate
from silica.report.methods.sections import methods_texts
from silica.study.study import load_study
from support.commands import run
from support.servers import KEY, played, served

SECRET = "made-up-gateway-token"
PRIVATE = {"key_variable": "MY_LAB_KEY", "request": {"auth": {"token": SECRET}, "top_k": 0}}


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("MY_LAB_KEY", "lab")


@pytest.mark.parametrize(
    ("address", "variable", "expected"),
    [
        ("https://api.openai.com/v1", None, KEY),
        ("https://API.OpenAI.com:443/v1", None, KEY),
        ("http://api.openai.com/v1", None, ""),
        ("https://api.openai.com.example/v1", None, ""),
        ("https://lab.example/api.openai.com", None, ""),
        ("http://localhost:8000/v1", None, ""),
        ("https://lab.example/v1", "MY_LAB_KEY", "lab"),
        ("https://api.openai.com/v1", "MY_LAB_KEY", "lab"),
        ("http://localhost:8000/v1", "MY_LAB_KEY", "lab"),
        ("http://[::1]:8000/v1", "MY_LAB_KEY", "lab"),
    ],
)
def test_only_openai_gets_a_key_that_the_entry_does_not_name(address, variable, expected):
    assert key_for(Weights(name="m", endpoint=address, key_variable=variable)) == expected


@pytest.mark.parametrize(
    ("address", "variable", "message"),
    [
        ("http://lab.example/v1", "MY_LAB_KEY", "unencrypted"),
        ("http://192.0.2.7/v1", "MY_LAB_KEY", "unencrypted"),
        ("http://localhost.example/v1", "MY_LAB_KEY", "unencrypted"),
        ("https://lab.example/v1", "NEVER_SET", "NEVER_SET does not hold a key"),
    ],
)
def test_a_key_that_cannot_be_sent_safely_is_refused(address, variable, message):
    with pytest.raises(SilicaError, match=message):
        key_for(Weights(name="m", endpoint=address, key_variable=variable))


def test_a_server_gets_no_key_by_default(workdir, mock):
    played(served(mock.url))
    assert mock.keys == {None}
    played(served(mock.url, revision="2", key_variable="MY_LAB_KEY"))
    assert mock.keys == {None, "Bearer lab"}


def test_a_refusal_that_echoes_a_secret_is_shown_without_it(workdir, mock):
    mock.otherwise = lambda body: (400, f"bad body {body['auth']}")
    with pytest.raises(SilicaError, match="bad body") as raised:
        played(served(mock.url, **PRIVATE))
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize("in_roster", [False, True])
def test_an_archive_holds_no_address_or_secret_and_contacts_nothing(
    workdir, mock, monkeypatch, in_roster
):
    served(mock.url, **PRIVATE)
    if in_roster:
        path = Path("config/studies/served.yaml")
        (entry,) = (settings := yaml.safe_load(path.read_text()))["models"]
        roster = {entry.pop("name"): entry, "Unused": entry | {"served_as": "other"}}
        Path("config/models.yaml").write_text(yaml.safe_dump({"models": roster}))
        path.write_text(yaml.safe_dump(settings | {"models": ["Served"]}))
    (task,) = (study := load_study("served")).tasks.values()
    played(task)
    aggregate(study, task.cell.part)
    assert mock.bodies[0]["auth"] == {"token": SECRET}
    archive.pack(study)
    with zipfile.ZipFile(archive.archive_path(study)) as packed:
        content = b"".join(map(packed.read, packed.namelist()))
    methods = "".join(text for _, text in methods_texts(study))
    assert "withheld" in methods
    for private in (SECRET, "MY_LAB_KEY", "key_variable", "127.0.0.1"):
        assert private.encode() not in content + methods.encode()

    assert archive.unpack(archive.archive_path(study), Path("review"))["format_version"] == 3
    monkeypatch.chdir("review")
    (unpacked,) = (study := load_study("served")).tasks.values()
    assert not is_stale(unpacked)
    aggregate(study, task.cell.part)
    assert list(verify(study, checked := Counter())) == []
    assert checked["runs"] == 3
    assert "".join(text for _, text in methods_texts(study)) == methods
    with pytest.raises(SilicaError, match="an archive holds no address"):
        unpacked.model.backend.check()
    archive.pack(study)  # and again, as a reviewer may
    with zipfile.ZipFile(archive.archive_path(study)) as again:
        stored = yaml.safe_load(again.read("config/studies/served.yaml"))
        assert json.loads(again.read("provenance.json"))["runs"] == 3
    assert stored["models"][0]["endpoint"] == unpacked.model.endpoint


@pytest.mark.parametrize("words", [["doctor"], ["plan"], ["doctor", "--study", "served"]])
def test_where_inference_is_off_no_server_is_contacted(workdir, mock, words):
    """An archive of release 0.1.0 names its author's address."""
    served(mock.url)
    for switch, is_contacted in (("false", False), ("true", True)):
        Path("config/config.yaml").write_text(f"study: served\ninference: {switch}")
        result = run("silica", *words)
        assert result.returncode == 0, result.stdout
        assert bool(mock.listings + len(mock.trials)) == is_contacted
