rule archive:
    input:
        rules.gather_outcomes.output,
        reporting.experiment_files(STUDY, DECLARED),
    output:
        f"{REPORTS}/{STUDY.name}.crate.zip",
        f"{REPORTS}/{STUDY.name}.crate.zip.sha256",
    log:
        f"{RESULTS}/logs/archive.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.study_key(STUDY, REGISTRATION, "silica.provenance.archive"),
    shell:
        "silica step archive --study {params.study} > {log} 2>&1"
