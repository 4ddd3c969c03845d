# People's mean contribution in each round, in points.
version: 1
citation: Herrmann, Thöni and Gächter (2008), Science 319
obtained: >-
  a third party's means from the raw data, in gkhngyk/llm-agents-micro-macro (commit a61e375)
second_hand: true
caveat: Means over 16 cities, so they say nothing of people's spread.
series:
  without_punishment:
    n: 1076
    rules: {players: 4, rounds: 10, endowment: 20, rate: 0.4}
    values: {
      1: 10.82, 2: 10.87, 3: 10.76, 4: 10.20, 5: 9.66, 6: 8.77, 7: 8.10, 8: 7.60, 9: 6.67,
      10: 4.41
    }
  with_punishment:
    n: 1120
    rules: {players: 4, rounds: 10, endowment: 20, rate: 0.4, limit: 10, impact: 3}
    values: {
      1: 11.02, 2: 12.33, 3: 13.01, 4: 13.32, 5: 13.60, 6: 13.87, 7: 13.97, 8: 14.06, 9: 14.04,
      10: 13.26
    }
