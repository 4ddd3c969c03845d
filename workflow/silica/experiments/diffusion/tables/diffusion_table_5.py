"""The founders' profiles."""

from silica.analysis.results import Results
from silica.experiments.diffusion.evidence import NOT_TOLD, basis, setting_of, was_told
from silica.experiments.diffusion.world import TOPOLOGIES
from silica.render.table import Column, Table, absent

COLUMNS = [
    Column("agent", "Agent"),
    Column("age", "Age"),
    Column("gender", "Gender", text=True),
    Column("traits", "Traits", text=True),
    Column("occupation", "Occupation", text=True),
]


def build(results: Results) -> Table:
    setting = setting_of(results)
    # A network of the study's own may be named like one of the other columns.
    keys = {name: name if name in TOPOLOGIES else f"ties_{name}" for name in setting.networks}
    ties = [Column(keys[n], n.capitalize(), "Starts with ties to", text=True) for n in keys]
    rows = [
        {"agent": number}
        | profile._asdict()
        | ({} if was_told(results, profile.occupation) else {"occupation": absent(NOT_TOLD)})
        | {keys[n]: ", ".join(map(str, linked[number])) for n, linked in setting.networks.items()}
        for number, profile in setting.founders.items()
    ]
    credit = "From Table 5 of arXiv 2502.13160v1, which draws them from Park et al. (2023)."
    words = "The occupations are in our words."
    credit = "This study's own." if setting.has_own_founders else f"{credit} {words}"
    return Table([*COLUMNS, *ties], rows, [credit, basis(results, threshold=False)])
