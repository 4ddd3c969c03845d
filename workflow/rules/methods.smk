rule methods:
    input:
        [str(STUDY.folders.outcomes(part)) for part in STUDY.all_parts],
        planning.known_since(STUDY),
    output:
        list(map(str, places.methods_files(STUDY))),
    log:
        f"{RESULTS}/logs/methods.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.methods_key(STUDY, REGISTRATION),
    shell:
        "silica step methods --study {params.study} > {log} 2>&1"
