version: 2
title: The lost wallet
notice: "Tutorial: one small model, and made-up data in place of people's. Not evidence."
models:
  - {name: SmolLM2-360M, quantisation: Q8_0}
cells: ["wallet.*"]
inference: {threads: 1, context: 512}
