# weights → runs → outcomes → statistics → tables, figures and the report
#
#   data/models/WEIGHTS/receipt.json             a GGUF and where it came from, shared by studies
#   results/STUDY/runs/MODEL/CELL/*.parquet      one file per run, listed in manifest.json
#   results/STUDY/outcomes/GAME.ARM.parquet      measures per run, gathered in outcomes.parquet
#   reports/STUDY/{tables,figures}/TARGET.*      one rule each, keyed in config/registration.yaml
from snakemake.utils import min_version

from silica.core.processes import collect_seldom

min_version("9.27")
collect_seldom()  # before the other imports, which it speeds up most

from silica.core.paths import HOME
from silica.pipeline import module, planning


configfile: planning.config_file(workflow)


STUDY = planning.open_study(module.our_config(config, workflow), workflow.is_main_process)
RESULTS = str(STUDY.folders.results)
REPORTS = str(STUDY.folders.reports)
THREADS = STUDY.config.inference.threads or planning.DEFAULT_THREADS  # --cores caps it


onstart:
    planning.start(STUDY, workflow, module.our_jobs(workflow, rules))


include: "workflow/rules/models.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/aggregate.smk"
include: "workflow/rules/statistics.smk"
include: "workflow/rules/render.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/card.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/archive.smk"


for rules_file in planning.experiment_rules():

    include: rules_file


rule all:
    default_target: True
    input:
        rules.gather_outcomes.output,
        DELIVERABLES,
        rules.report.output,
