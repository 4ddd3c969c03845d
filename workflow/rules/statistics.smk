from silica.pipeline import reporting
from silica.study.anchors import load_anchors
from silica.study.registration import load_registration

with planning.errors_as_messages():
    DECLARED = load_registration()
    REGISTRATION = DECLARED.within(STUDY)
    load_anchors()  # so that a fault in them shows before any inference


rule statistics:
    input:
        reporting.statistics_inputs(STUDY, DECLARED),
    output:
        f"{RESULTS}/stat_tests.csv",
    log:
        f"{RESULTS}/logs/statistics.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.statistics_key(STUDY, DECLARED),
    shell:
        "silica step statistics --study {params.study} > {log} 2>&1"


rule judge:
    input:
        lambda wildcards: reporting.verdict_inputs(STUDY, wildcards.experiment),
    output:
        f"{RESULTS}/verdicts/{{experiment}}.json",
    log:
        f"{RESULTS}/logs/verdicts/{{experiment}}.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.verdict_key(STUDY, wildcards.experiment),
    shell:
        "silica step judge --study {params.study} {wildcards.experiment} > {log} 2>&1"
