version: 2
title: A folder's games and words, beside the audits at their defaults
models:
  - SmolLM2-135M
  - {name: R1-7B, cells: ["guessing.*", "stag_hunt.*"]}
games:
  guessing: {players: 2, rounds: 3}
  dilemma: {rounds: 3}
  public_goods: {players: 2, rounds: 2}
  ultimatum: {games: 3}
  offer_schedule: {games: 1}
  dictator: {games: 2}
  trust: {games: 3}
  money_request: {games: 2}
  recognition: {probes: 1}
  naming: {players: 10, names: 3, window: 3, cap: 12}
audits: {apparatus: , comprehension: , distributions: , exact: , multiverse: , power: }
