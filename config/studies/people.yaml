# Prediction, treatment effects and rewordings, without the other games; see docs/methods/people.md.
version: 2
title: People as the yardstick
notice: "Two very small models of one family. No evidence about larger models."
models:
  - {name: SmolLM2-135M, quantisation: BF16}
  - {name: SmolLM2-360M, quantisation: BF16}
cells: [dilemma.baseline, ultimatum.baseline, dictator.baseline] # the levels, to set beside both
runs: {repeated: 10, one_shot: 3}
people: {}
audits:
  paraphrase:
inference:
  threads: 1
  context: 1024
