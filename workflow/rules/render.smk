# One rule per target of the registration, under the target's name.
DELIVERABLES = list(rules.statistics.output)

with planning.errors_as_messages():
    INPUTS = {name: reporting.target_inputs(STUDY, t) for name, t in DECLARED.targets.items()}

for target in DECLARED.targets.values():
    shown, others = reporting.outputs(STUDY, target)
    if target.name in REGISTRATION.targets:
        DELIVERABLES += [shown, *others]

    rule:
        name:
            target.name
        input:
            INPUTS[target.name],
        output:
            report(
                shown,
                caption="../report/target.rst",
                category=reporting.category(DECLARED, target),
                labels={"Target": target.label, "Title": target.title},
            ),
            others,
        log:
            f"{RESULTS}/logs/render/{target.name}.log",
        conda:
            "../../envs/analysis.yaml"
        params:
            study=STUDY.name,
            target=target.name,
            key=lambda wildcards, target=target: reporting.target_key(STUDY, target),
            caption=reporting.caption(STUDY, target),
        shell:
            "silica step render --study {params.study} {params.target} > {log} 2>&1"
