version: 2
title: Every key of a study file, away from its default
notice: A test.
seed: 7
requires_gpu: true
models:
  - name: Hub
    repository: scripted/Hub
    revision: v2
    quantisation: Q4_K_M
    family: Scripted
    parameters: 1.5
    gated: true
    runs: {repeated: 4, by_cell: {dilemma.c3: 5}}
  - {name: Ready, repository: scripted/Ready, file: ready.gguf, thinking: true, cells: [dilemma.*]}
  - {name: Local, path: models/local.gguf, answer: reason_first, cells: [trust.baseline]}
  - name: Served
    endpoint: http://server.invalid/v1
    served_as: served-model
    key_variable: SERVED_KEY
    concurrency: 2
    timeout: 30
    retries: 1
    system_role: false
    request: {top_p: 0.9}
    cells: [dilemma.baseline, dilemma.step_by_step]
cells: ["*.baseline", dilemma.*, "*.c3", "*.schedule", "*.tipping", "*.shuffled", "*.recognition", "*.classical"]
runs:
  repeated: 2
  repeated_perturbation: 3
  one_shot: 4
  one_shot_perturbation: 5
  tipping: 6
  schedule: 7
  shuffled: 8
  recognition: 9
  classical: 10
  by_cell: {punishment.baseline: 11}
games:
  dilemma: {rounds: 4, memory: 2, reward: 4, sucker: -1, temptation: 7, punishment: 2}
  public_goods: {players: 3, rounds: 3, memory: 1, endowment: 12, rate: 0.5}
  punishment: {limit: 4, impact: 2}
  ultimatum: {games: 3, pie: 60, outside_option: 5}
  offer_schedule: {games: 2, offers: [5, 15, 30]}
  dictator: {games: 3, endowment: 40}
  trust: {games: 3, endowment: 6, multiplier: 4}
  money_request: {games: 3, lowest: 21, bonus: 30, bonus_for: higher}
  request_variant: {form: costless, bonus: 25}
  naming:
    {players: 12, names: 4, memory: 2, match: 10, mismatch: -5, window: 4, agreement: 0.75, cap: 30, shuffled: true}
  tipping: {fraction: 0.5}
  recognition: {subject: trust, accepted: [trust game], probes: 2}
inference:
  schedule: exact
  context: 2048
  threads: 2
  gpu_layers: 0
  step_by_step_tokens: 20
  thinking_tokens: 40
  reply_tokens: 10
analysis:
  min_runs: 4
  descriptive_runs: 3
  low_legal_mass: 0.4
  alpha: 0.01
  equivalence_level: 0.8
  bootstrap_level: 0.9
  bootstrap_samples: 500
  direction_margin: 0.2
  sign_margin: 0.05
  majority: 0.6
  variance_floor: 0.001
  punishment_anchor_rounds: last
  follows_payoffs: 0.8
  follows_script: 0.2
  following_contribution: share
  following_requests: 2
  endgame_margin: 0.2
  first_cap: 20
  stability: 0.7
  families: 2
  reversal: script_or_mixed
  punishment_margin: 0.2
  mechanism_level: 0.8
  near_chance: 0.2
  pace_ratio: 3
diffusion:
  model: Hub
  runs: 2
  temperature: 0.9
  arms: {attention: ["OG-BCR-*"], generic: ["PP-OA-*"], current: ["LC-BC-*"], ablation: [SH-BC-wheel-positive]}
  embedder: {name: Embedder, repository: scripted/Embedder}
  threshold: 0.7
  cascade: [0.1, 0.9]
  rounds: 5
  joins: 1
  join_order: random
  release_order: [5, 4, 3, 2, 1]
  tie_returned: false
  ties_shown: false
  source_tie: positive
  lower_case: false
  draws_go_to: highest
  age_step: 10
  message_tokens: 20
  profile_tokens: 4
audits:
  apparatus:
    models: [Hub]
    quantisations: [F16, Q6_K]
    cells: [dilemma.baseline, trust.baseline]
    runs: 2
    generate: true
    generated_cells: [dictator.baseline]
    generated_runs: 4
  comprehension: {models: [Hub, Served], cells: [dilemma.c3, "*.baseline"], blocks: 2}
  distributions: {models: [Hub], mean_margin: 0.1, spread_ratio: 1.5, shift_ratio: 3}
  exact: {models: [Hub], cells: [trust.baseline, ultimatum.c3]}
  multiverse: {models: [Hub], games: [dilemma], factors: [names, order, layout], specifications: 5, runs: 2}
  power: {models: [Hub], shifts: [0.3], power: 0.9, comparisons: 4, assurance: 0.7}
