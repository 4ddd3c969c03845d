version: 2
title: A model fitted to allocation games
notice: "Tutorial: one very small model. No evidence about larger models."
models:
  - name: SmolLM2-135M
    quantisation: BF16
    fit:
      - {way: calibration, to: zurich, folds: 3, cells: []}
      - {way: personas, to: zurich, folds: 3, personas: [selfish, fair, reciprocal], cells: []}
      - {way: adapter, to: zurich, folds: 2, steps: 30, cells: []}
cells: [sharing.baseline]
inference: {threads: 1, context: 512}
