# One step runs at a time and the later one goes first, so that a model's large intermediate files
# are gone before the next is downloaded.
workflow.register_resource("staging", 1)


resource_scopes:
    staging="global",


rule download_model:
    input:
        lambda wildcards: planning.fetch_inputs(STUDY.weights[wildcards.slug]),
    output:
        temp("data/models/{slug}/fetched.json"),
    log:
        "data/models/{slug}/download.log",
    priority: lambda wildcards: planning.queue(STUDY)[wildcards.slug]
    localrule: True  # compute nodes often have no network
    conda:
        "../../envs/analysis.yaml"
    resources:
        staging=1,
    params:
        weights=lambda wildcards: planning.weights_argument(STUDY, wildcards.slug),
    shell:
        "silica step download {params.weights:q} > {log} 2>&1"


rule convert_model:
    input:
        "data/models/{slug}/fetched.json",
    output:
        temp("data/models/{slug}/converted.gguf"),
    log:
        "data/models/{slug}/convert.log",
    priority: len(planning.queue(STUDY)) + 1
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=lambda wildcards: planning.memory(STUDY.weights[wildcards.slug]),
        runtime=120,
        staging=1,
    params:
        weights=lambda wildcards: planning.weights_argument(STUDY, wildcards.slug),
    shell:
        "silica step convert {params.weights:q} 2>&1 | tee {log}"


rule quantise_model:
    input:
        "data/models/{slug}/fetched.json",
        branch(
            lambda wildcards: STUDY.weights[wildcards.slug].is_gguf,
            then=[],
            otherwise="data/models/{slug}/converted.gguf",
        ),
    output:
        "data/models/{slug}/receipt.json",
    log:
        "data/models/{slug}/quantise.log",
    priority: len(planning.queue(STUDY)) + 2
    conda:
        "../../envs/inference.yaml"
    threads: planning.threads_to_quantise(workflow, THREADS)
    resources:
        mem_mb=lambda wildcards: planning.memory(STUDY.weights[wildcards.slug]),
        runtime=120,
        staging=1,
    params:
        weights=lambda wildcards: planning.weights_argument(STUDY, wildcards.slug),
    shell:
        "silica step quantise --threads {threads} {params.weights:q} > {log} 2>&1"


rule models:
    input:
        [str(weights.receipt) for weights in STUDY.weights.values()],
