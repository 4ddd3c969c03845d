"""The manual's generated pages. `cd tests; python -m support.config_reference` writes them."""

import json

from pydantic import BaseModel

from silica.core.meanings import meanings
from silica.core.paths import HOME
from silica.core.tables.source import Source
from silica.games.apparatus import Apparatus
from silica.games.catalogue import shipped_games
from silica.games.network import Network
from silica.games.population import Population
from silica.games.survey.entry import ConditionTable, Survey
from silica.games.survey.question import Question
from silica.inference.roster import Weights
from silica.study import custom
from silica.study.analysis import Analysis
from silica.study.choice import Choice
from silica.study.claims import Claim, Criterion
from silica.study.config import Inference, Model, Runs, StudyFile
from silica.study.designs import DeclaredEffect, Design, Level
from silica.study.experiment import experiments
from silica.study.fit import Fit
from silica.study.mix import MixEntry
from silica.study.registration import load_registration

OPENING = """\
<!-- Generated from the schema: cd tests; python -m support.config_reference -->
# Configuration

Unknown keys are refused, and every error names the file and the field. A file may be at most 1 MB,
in UTF-8, UTF-16 or Windows-1252. A file in the working directory replaces the shipped one of the
same name. What a study folder adds goes in [`config/own.yaml`](#configownyaml).
"""
TARGETS = """\
<!-- Generated from the registration: cd tests; python -m support.config_reference -->
# List of targets

`silica run NAME` builds [a table or figure](targets.md). The papers' own are numbered as there."""
MODELS = """\
`config/models.yaml` is the roster. In a study, an entry with a roster's `name` overrides that
model's keys, and one with its own `repository`, `path` or `endpoint` is
[a new model](../how-to/models.md)."""
RUNS = "Each is at most 10,000. Variant, priming and opponent cells hold as many as their baseline."
GAMES = """\
A game that extends another takes over the study's parameters for it. A cell's own `rules` win over
both. A decision has at most 250 options."""
CELLS = """\
`config/cells.yaml` declares every shipped cell. An entry has a `key`, an `arm`, a `title` and its
`games`, and changes `rules` (a game's parameters) or the `apparatus` below. The opponent and
classical arms also name a `strategy`."""
NETWORKS = "A `network` has these keys. It may also be a shape's name alone, or a list of ties."
FILES = "Every entry that reads a file has these keys, besides its own."
TESTS = "A claim's `shown`, `stable`, `not_reversed` and `mechanism` each have these keys."
OF_ANY_FILE = Source.model_fields.keys() - {"file"}
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def sections():
    yield "## config/config.yaml", "`--config KEY=VALUE` overrides these.", Choice, ()
    about = (
        "It is `config/studies/NAME.yaml`, and may also have the sections `people` and `diffusion`."
    )
    yield "## A study file", about, StudyFile, ()
    yield "## Models", MODELS, Model, ()
    yield "### Mixes", "A mix is an entry under `models` that has `members`.", MixEntry, ()
    yield "### Fits", "These are the keys of each item under a model's `fit`.", Fit, ()
    yield "## Runs", RUNS, Runs, ()
    yield "## Inference", "", Inference, ()
    yield "## Analysis", "[Statistics](../methods/statistics.md) has the methods.", Analysis, ()
    yield "## Games", GAMES, None, ()
    games = [game for game in shipped_games().values() if ".games.shipped." in game.__module__]
    for game in sorted(games, key=lambda game: game.__module__):
        parent = game.__base__ if game.__base__ in games else None
        same = [k for k in getattr(parent, "model_fields", ()) if k not in game.__annotations__]
        yield f"### {game.name}", f"It extends `{parent.name}`." if parent else "", game, same
    yield "### Networks", NETWORKS, Network, ()
    yield "## Cells", CELLS, Apparatus, ()
    for name, kind in experiments("section").items():
        yield f"## {name.capitalize()}", f"See [the method](../methods/{name}.md).", kind, ()
    about = "Each [audit](../methods/audits.md) also takes `models`, by default all of the study's."
    yield "## Audits", about, None, ()
    for name, kind in experiments("audits").items():
        yield f"### {name}", "", kind, ("models",)
    about = "[A study folder](study-folder.md) explains how these sections work."
    yield "## config/own.yaml", about, custom.CustomFile, ()
    yield "### Files", FILES, Source, ()
    yield "### surveys", "[A survey](../tutorial/survey.md) shows how these fit.", Survey, ()
    yield "#### A question", "It has one of `options`, `scale` and `range`.", Question, ()
    yield "#### conditions", "It may read [a file](#files).", ConditionTable, OF_ANY_FILE
    yield "### personas", "", custom.Persona, ()
    yield "### populations", "It reads [a file](#files).", Population, Source.model_fields
    yield "### designs", "", Design, ()
    yield "#### A level of a factor", "", Level, ()
    yield "### anchors", "", custom.DeclaredAnchor, ()
    yield "#### data", "It reads [a file](#files).", custom.Data, Source.model_fields
    yield "### effects", "", DeclaredEffect, ()
    yield "### claims", "A condition that is not tested is not met.", Claim, ()
    yield "#### A claim's tests", TESTS, Criterion, ()
    yield "### decisions", "", custom.DeclaredDecisions, ()


def default_of(field):
    value = field.default
    if field.is_required():
        return "required"
    if isinstance(value, Weights):
        return f"{value.name} at {value.quantisation}"
    if isinstance(value, BaseModel) or value in (None, "", {}, (), []):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def allowed_by(schema):
    schema = schema.get("anyOf", [schema])[0]
    if choices := schema.get("enum") or schema.get("items", {}).get("enum"):
        return ", ".join(f"`{choice}`" for choice in choices)
    if most := schema.get("maxItems") or schema.get("maxProperties"):
        return f"up to {most}"
    return ", ".join(f"{sign} {schema[key]:g}" for key, sign in BOUNDS.items() if key in schema)


def table(kind, left_out):
    schema = kind.model_json_schema()["properties"]
    rows = ["| Key | Default | Allowed | Meaning |", "|---|---|---|---|"]
    for key, field in kind.model_fields.items():
        if key not in left_out:
            cells = (
                default_of(field),
                allowed_by(schema[key]),
                meanings(kind)[key].removesuffix("."),
            )
            rows.append(f"| `{key}` | {' | '.join(cells)} |".replace("  ", " "))
    return "\n".join(rows)


def page():
    parts = [OPENING.strip()]
    for heading, about, kind, left_out in sections():
        parts += filter(None, (heading, about, kind and table(kind, left_out)))
    return "\n\n".join(parts) + "\n"


def target_list():
    registration, parts = load_registration(), [TARGETS]
    headings = {name: question.title for name, question in registration.questions.items()}
    for question, heading in (headings | {None: "Others"}).items():
        if targets := registration.shown_under(question):
            rows = (f"| `{target.name}` | {target.title} |" for target in targets)
            parts += [f"## {heading}", "\n".join(["| Target | Title |", "|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


PAGES = {
    HOME / "docs/reference/configuration.md": page,
    HOME / "docs/reference/target-list.md": target_list,
}

if __name__ == "__main__":
    for path, text in PAGES.items():
        path.write_text(text(), encoding="utf-8")
