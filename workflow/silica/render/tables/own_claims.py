from dataclasses import replace

from silica.analysis.certification import certify
from silica.own.claims import own_claims
from silica.own.results import OwnResults
from silica.render.table import Table
from silica.render.tables import table_2


def build(results: OwnResults) -> Table:
    table = table_2._claims(results, certify(results, own_claims(results)))
    columns = [
        replace(column, title="Not reversed") if column.key == "not_reversed" else column
        for column in table.columns
    ]
    notes = [note.partition(" The paper")[0] for note in table.notes]
    return replace(table, columns=columns, notes=notes, title="", absent="no claim is declared")
