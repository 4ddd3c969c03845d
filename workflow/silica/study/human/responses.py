"""From a file of people's answers to a survey to who answered what, in which condition."""

from collections.abc import Iterator

import polars as pl

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.core.reading import suggestion
from silica.core.tables.table import read_table
from silica.games.survey.entry import Survey
from silica.study.custom import DeclaredDecisions, QuestionColumn
from silica.study.human import answers
from silica.study.human.decisions import Decisions, Move, participants_in, read_once, whole_numbers


def read_responses(declared: DeclaredDecisions, survey: Survey) -> Decisions:
    """Return the answers, with each person's together and in the order in which they were given."""
    columns = list(_columns(declared, survey))
    asked = survey.model_dump_json(exclude={"title", "conditions"})
    layout = digest([asked, survey.key_columns, list(survey.conditions_by_key)])
    return read_once(declared, layout, {}, lambda key: _responses(declared, survey, columns, key))


def _columns(declared: DeclaredDecisions, survey: Survey) -> Iterator[tuple[str, QuestionColumn]]:
    """Yield each column of answers with its question."""
    data, names, conditions = declared.data, survey.questions, survey.conditions_by_key
    given = declared.questions or {name: [QuestionColumn(column=name)] for name in names}
    for name, columns in given.items():
        if name not in names:
            raise SilicaError(
                f"questions: there is no question '{name}'; {suggestion(name, names)}"
            )
        for column in columns:
            if (key := column.condition) is not None and key not in conditions:
                hint = f"{suggestion(key, conditions):.300}"
                raise SilicaError(f"questions.{name}: there is no condition '{key}'; {hint}")
            yield name, column.model_copy(update={"values": column.values or data.values})


def _responses(
    declared: DeclaredDecisions, survey: Survey, columns: list[tuple[str, QuestionColumn]], key: str
) -> Decisions:
    by_row = any(column.condition is None for _, column in columns)
    others = [*declared.participant, *declared.group, *filter(None, [declared.round])]
    others += survey.key_columns if by_row else ()
    table = read_table(declared.data, [column.column for _, column in columns], others)
    conditions = answers.conditions_in(table, survey) if by_row else None
    actions = [
        answers.answers_to(survey.questions[name], table, column.column, column.values)
        for name, column in columns
    ]
    table.drop(pl.select(pl.coalesce(actions).is_null()).to_series(), "no answer")
    table.require_rows("answer")
    participants, ids = participants_in(table, declared.participant)
    rows = pl.select(
        group=table.numbered(declared.group or declared.participant),
        round=whole_numbers(table, declared.round) if declared.round else 1,
        participant=participants,
        line=table.lines,
    )
    moves = pl.concat(
        rows.with_columns(
            cell=conditions if column.condition is None else pl.lit(column.condition),
            action=chosen.cast(pl.Int64, strict=False),
            question=pl.lit(name, pl.Enum(list(survey.questions))),
        ).filter(table.kept & chosen.is_not_null())
        for (name, column), chosen in zip(columns, actions, strict=True)
    ).sort("participant", "round", "cell", "question", "line")
    listed = [Move(seat=None, given={}, **move) for move in moves.iter_rows(named=True)]
    return Decisions.model_construct(
        settings=key,
        file=table.source.path.name,
        rows=len(table.kept),
        dropped=dict(sorted(table.dropped.items())),
        unit=table.unit,
        moves=listed,
        ids=ids,
    )
