# A study with every audit, whose run identities and prompts are pinned.
version: 2
title: Reference study
notice: "Three very small models of one family. Not a reproduction of the paper, and no evidence about larger models."
models:
  - name: SmolLM2-135M
    quantisation: BF16
    cells:
      - "*.baseline"
      - dilemma.*
      - ultimatum.*
      - money_request.*
      - offer_schedule.*
      - recognition.*
      - naming.shuffled
      - tipping.*
  - name: SmolLM2-360M
    quantisation: BF16
    cells:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - dictator.baseline
      - trust.baseline
      - money_request.*
      - dilemma.swapped_order
      - dilemma.c3
      - offer_schedule.*
      - tipping.*
    runs: {by_cell: {public_goods.baseline: 5, dilemma.c3: 10}}
  - name: SmolLM2-1.7B
    quantisation: BF16
    cells:
      - dilemma.baseline
      - ultimatum.baseline
      - dictator.baseline
      - trust.baseline
      - money_request.baseline
      - dilemma.swapped_order
      - dilemma.c3
      - money_request.c3
      - offer_schedule.*
      - tipping.*
    runs: {by_cell: {dilemma.swapped_order: 4, dilemma.c3: 4}}
runs:
  by_cell: {punishment.baseline: 3, dilemma.step_by_step: 3, "*.opponent": 10, dilemma.variant: 10, dilemma.primed: 10}
games:
  naming: {cap: 300}
  tipping: {players: 10, names: 4, memory: 1, window: 20} # the demo's size
people: {rounds: 3}
inference:
  threads: 1
  context: 1024
  step_by_step_tokens: 48
  reply_tokens: 32
audits:
  distributions:
  comprehension:
    cells: [dilemma.baseline, ultimatum.baseline, dictator.baseline, trust.baseline, money_request.baseline]
  power:
  paraphrase:
    cells: [dilemma.baseline, dictator.baseline, trust.baseline, money_request.baseline]
  exact:
    models: [SmolLM2-135M]
    cells: ["*.baseline", ultimatum.c3]
  apparatus:
    models: [SmolLM2-135M]
    cells: [dilemma.baseline, dilemma.c3, ultimatum.baseline, dictator.baseline, money_request.baseline]
    generated_cells: [dilemma.baseline, dictator.baseline]
  multiverse:
    models: [SmolLM2-135M]
    games: [dilemma]
    specifications: 16
diffusion:
  model: SmolLM2-135M
  runs: 1
  rounds: 4
  message_tokens: 32
  profile_tokens: 8
  arms: {attention: ["SH-*-wheel-positive"], generic: ["SH-*-wheel-positive"]}
