report: "../report/study.rst"


rule execute_notebook:
    input:
        lambda wildcards: reporting.chapter_inputs(STUDY, REGISTRATION, wildcards.question),
    output:
        f"{REPORTS}/notebooks/{{question}}.ipynb",
    log:
        f"{RESULTS}/logs/notebooks/{{question}}.log",
    wildcard_constraints:
        question="|".join(DECLARED.questions),
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.notebook_key(STUDY, REGISTRATION, wildcards.question),
    shell:
        "silica step notebook --study {params.study} {wildcards.question} > {log} 2>&1"


rule explorer:
    input:
        [str(STUDY.folders.outcomes(part)) for part in STUDY.all_parts],
        planning.known_since(STUDY),
    output:
        directory(f"{REPORTS}/explorer"),
    log:
        f"{RESULTS}/logs/explorer.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.explorer_key(STUDY, REGISTRATION),
    shell:
        "silica step explorer --study {params.study} > {log} 2>&1"


rule report:
    input:
        rules.explorer.output,
        expand(rules.execute_notebook.output, question=REGISTRATION.questions),
        rules.statistics.output,
        reporting.report_inputs(STUDY, REGISTRATION),
    output:
        report(
            f"{REPORTS}/index.html",
            caption="../report/study.rst",
            category=reporting.ABOUT,
            labels={"Target": "Report", "Title": "Verdicts, tables and figures"},
        ),
        directory(f"{REPORTS}/pages"),
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        "../../envs/analysis.yaml"
    params:
        study=STUDY.name,
        key=lambda wildcards: reporting.study_key(STUDY, REGISTRATION, "silica.report.page"),
    shell:
        "silica step report --study {params.study} > {log} 2>&1"
