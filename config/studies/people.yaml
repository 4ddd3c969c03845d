# Prediction, treatment effects and rewordings. Its record is shipped in data/; see docs/methods/people.md.
version: 2
title: People as the yardstick
notice: "Two very small models of one family. No evidence about larger models."
models:
  - name: SmolLM2-135M
    quantisation: BF16
    fit: [{way: adapter, to: dilemma}]
  - {name: SmolLM2-360M, quantisation: BF16}
cells: [dilemma.baseline, ultimatum.baseline, dictator.baseline] # the levels, to set beside both
runs: {repeated: 10, one_shot: 3}
people: {surveys: [allocation, many_labs_2]}
audits:
  paraphrase: {models: [SmolLM2-135M, SmolLM2-360M]}
inference:
  threads: 1
  context: 1024
