version: 2
title: Every cell, every audit and every way to answer, in short games
models:
  - SmolLM2-135M
  - R1-7B # it thinks
  - {name: Generating, repository: scripted/Generating, answer: generate}
  - name: Thinking-aloud
    repository: scripted/Thinking-aloud
    thinking: true
    answer: generate
    cells: &few ["*.baseline", dilemma.step_by_step, recognition.dilemma]
  - {name: Served, endpoint: "http://server.invalid/v1", cells: *few}
games:
  dilemma: {rounds: 7}
  public_goods: {rounds: 3, memory: 1}
  ultimatum: {games: 4}
  offer_schedule: {games: 1}
  dictator: {games: 2}
  trust: {games: 4}
  money_request: {games: 2}
  recognition: {probes: 2}
  naming: {players: 10, names: 3, memory: 3, window: 3, cap: 40}
audits:
  apparatus: {models: [SmolLM2-135M, Generating]}
  comprehension: {cells: ["*"], blocks: 3}
  distributions:
  exact:
  multiverse:
    models: [SmolLM2-135M]
    games: [dilemma, public_goods, punishment, ultimatum, dictator, trust, money_request, naming]
  power:
diffusion: {rounds: 4, joins: 2}
