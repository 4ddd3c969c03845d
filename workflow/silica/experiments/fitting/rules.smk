from silica.experiments.fitting.inputs import inputs as fold_inputs, trains


rule download_trainable:
    input:
        "data/models/{slug}/receipt.json",
    output:
        "data/models/{slug}/trainable/.fetched",
    log:
        "data/models/{slug}/download_trainable.log",
    localrule: True
    conda:
        str(HOME / "envs/inference.yaml")
    params:
        weights=lambda wildcards: planning.weights_argument(STUDY, wildcards.slug),
    shell:
        "silica step download-trainable {params.weights:q} > {log} 2>&1"


rule fit_fold:
    input:
        lambda wildcards: planning.forcing(fold_inputs(STUDY, wildcards.model, wildcards.fold)),
    output:
        f"{RESULTS}/fits/{{model}}/{{fold}}.json",
    log:
        f"{RESULTS}/logs/fit/{{model}}/{{fold}}.log",
    conda:
        str(HOME / "envs/inference.yaml")
    threads: lambda wildcards: THREADS if trains(STUDY, wildcards.model) else 1
    resources:
        gpu=lambda wildcards: planning.gpus(STUDY) if trains(STUDY, wildcards.model) else 0,
        mem_mb=lambda wildcards: 3 * planning.memory(STUDY.models[wildcards.model]),
        runtime=lambda wildcards, attempt: 240 * attempt,
    params:
        study=STUDY.name,
    shell:
        "silica step fit --study {params.study} --threads {threads} "
        "{wildcards.model} {wildcards.fold} 2>&1 | tee {log}"
