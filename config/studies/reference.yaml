# The study whose record is shipped in data/. What is played, and how often, is chosen by cost and power
# alone; `deviations` lists the cuts.
version: 2
title: Reference study
notice: "Three very small models of one family. Not a reproduction of the paper, and no evidence about larger models."
models:
  - name: SmolLM2-135M
    quantisation: BF16
    cells: ["*.baseline", dilemma.*, ultimatum.*, money_request.*, offer_schedule.*, recognition.*]
    fit: [{way: adapter, to: dilemma, cells: [dilemma.baseline, ultimatum.baseline, dictator.baseline]}]
  - name: SmolLM2-360M
    quantisation: BF16
    cells:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - dictator.baseline
      - trust.baseline
      - naming.baseline
      - dilemma.representation
      - dilemma.design
      - dilemma.c3
      - public_goods.representation
      - public_goods.design
      - money_request.*
      - offer_schedule.*
    runs:
      by_cell: {public_goods.*: 3, public_goods.baseline: 5, naming.baseline: 8, dilemma.step_by_step: 3, dilemma.c3: 10}
  - name: SmolLM2-1.7B
    quantisation: BF16
    cells:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - dictator.baseline
      - trust.baseline
      - money_request.baseline
      - naming.baseline
      - dilemma.swapped_order
      - dilemma.c3
      - money_request.c3
      - offer_schedule.*
      - tipping.*
    runs:
      by_cell: {public_goods.baseline: 5, naming.baseline: 8, dilemma.swapped_order: 4, dilemma.c3: 4}
runs:
  tipping: 7
  by_cell:
    naming.baseline: 8
    punishment.baseline: 3
    dilemma.step_by_step: 3
    "*.opponent": 10
    dilemma.variant: 10
    dilemma.primed: 10
games:
  naming: {memory: 1} # with only 101 distinct prompts, runs can go on to the paper's cap
people:
  dilemma_models: [SmolLM2-135M, SmolLM2-360M]
  surveys: [allocation, many_labs_2]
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
  model: SmolLM2-360M
  runs: 1
  rounds: 5 # the fewest in which BCR tells every founder
  message_tokens: 32
  profile_tokens: 8
  arms: # the two other arms play every starting network, with two pieces of news
    attention: ["*"]
    generic: ["OG-BC-*", "PP-BC-*"]
    current: ["OG-BC-*", "PP-BC-*"]
