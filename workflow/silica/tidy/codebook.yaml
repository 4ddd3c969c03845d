# The columns of an export, in their order. codebook.py adds what the games' numbers stand for.
keys:
  model: The model's name in the study. Classical players stand under `classical`
  cell: The cell, as GAME.KEY
  game: The cell's game
  arm: The cell's kind, such as baseline or variant
  run: The run's number in its cell, from 0. Runs are the independent units
decisions:
  index: The decision's place in its run, from 0
  round: The round, one-shot game or naming interaction, from 1
  player: The seat that decided, from 0
  role: The role in which it decided
  persona: The row of the population that held the seat, from 1
  persona_id: That person's value in the population's `id` column
  member: The model of a mix that held the seat
  other: The partner's or target's seat
  facing: What the choice responds to
  agent: Who decided. It is `model`, a strategy's name, or `rule` where there was one option
  action: The option drawn. Its word in a cell is under `choice`; these are the baselines' words
  choice: How that option is written in a reply. Empty unless a model chose
  probability: The probability with which it was drawn
  payoff: The points that the decision earned
  legal_mass: The model's probability of any legal reply. Empty where replies were generated
  unseen: The most probability that a server's lists can have hidden
  text: Text that the model wrote
  cut_short: Whether the token budget ended that text
  invalid: Whether the reply could not be read. The action is then a fallback
  note: The game's further facts, as JSON
prompts:
  system: The system turn
  user: The user's turn
  opening: The fixed start of the reply
  closing: The fixed end of the reply
  options: The options as listed. In CSV and Stata, a JSON list
  labels: How each option is written. In CSV and Stata, a JSON list
  probabilities: The probability of each option. In CSV and Stata, a JSON list
outcomes:
  measure: The measure's name. One without a run is about the whole cell. `expected:X` is X from the recorded probabilities, `valid:X` also leaves out rounds in which a reply fell back, and `alike:ROLE`, `chi_square:ROLE` and `freedom:ROLE` say how alike a role's choices are, and how far from uniform
  at: The round, offer or request, for a series
  value: The measure's value. One that is undefined in a run has no row
choices:
  data: The entry under `decisions` in config/own.yaml
  line: The line or row of the entry's file that holds the decision
  participant: A running number for the person, from 0
  id: The person's id in the file. It is empty in an archive that has no twins
  cluster: A running number for those who are linked through groups. These are the independent units
  condition: The survey's condition, or the key of the game's cell
  round: The round in the file, or 1 if it has none
  role: The survey's question, or the role in the game
  action: What the person chose. It is the number itself, or the place of a worded option from 0
  choice: That option in words
  model: The model's name in the study
  twins: The population that gave the model this person's persona. It is empty for no persona
  wording: The cell under `prompts` in whose wording it was asked. It is empty for the usual one
  temperature: The temperature of the probabilities
  probability: The model's probability of what the person chose
  expected: The mean of the options, weighted by the model's probabilities
  options: The options in ascending order. In CSV and Stata, a JSON list
  labels: Each option in words. In CSV and Stata, a JSON list
  probabilities: The probability of each option. In CSV and Stata, a JSON list
  low_mass: Whether the model seldom gave a reply that was allowed
