from silica.report import places


rule card:
    input:
        reporting.inputs(STUDY, places.card_needs()),
        reporting.verdicts(STUDY, places.CARD),
    output:
        [str(places.card_page(STUDY, model)) for model in STUDY.models],
        [str(places.card_text(STUDY, model)) for model in STUDY.models],
    log:
        f"{RESULTS}/logs/card.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.study_key(STUDY, REGISTRATION, "silica.report.card.show"),
    shell:
        "silica step card --study {params.study} > {log} 2>&1"
