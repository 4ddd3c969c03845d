# One job at a time talks to a server, so that its `concurrency` holds for the whole study.
workflow.register_resource("endpoint", 1)
planning.limit_gpu_jobs(workflow)


resource_scopes:
    endpoint="global",


rule simulate:
    input:
        lambda wildcards: planning.simulate_inputs(STUDY.task(wildcards.model, wildcards.cell)),
    output:
        f"{RESULTS}/runs/{{model}}/{{cell}}/manifest.json",
    log:
        f"{RESULTS}/logs/simulate/{{model}}/{{cell}}.log",
    priority: lambda wildcards: planning.priority_of(STUDY.task(wildcards.model, wildcards.cell))
    conda:
        "../../envs/inference.yaml"
    threads: lambda wildcards: planning.threads_for(STUDY.task(wildcards.model, wildcards.cell), THREADS)
    resources:
        gpu=lambda wildcards: planning.gpus_for(STUDY.task(wildcards.model, wildcards.cell)),
        endpoint=lambda wildcards: planning.endpoints(
            STUDY.task(wildcards.model, wildcards.cell).model
        ),
        mem_mb=lambda wildcards: planning.memory(STUDY.task(wildcards.model, wildcards.cell).model),
        runtime=lambda wildcards, attempt: 240 * attempt,
    params:
        study=STUDY.name,
    shell:
        "silica step simulate --study {params.study} --threads {threads} "
        "{wildcards.model} {wildcards.cell} 2>&1 | tee {log}"
