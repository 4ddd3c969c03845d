# Percent of people who made each request, in three versions of the 11–20 game.
version: 1
citation: Arad and Rubinstein (2012), American Economic Review 102(7)
obtained: read in Manning and Horton, arXiv 2508.17407
second_hand: true
caveat: Percentages are rounded, so two versions do not sum to 100 and are rescaled.
series:
  basic:
    n: 108
    rules: &rules {lowest: 11, bonus: 20, bonus_for: lower}
    values: {11: 4, 12: 0, 13: 3, 14: 6, 15: 1, 16: 6, 17: 32, 18: 30, 19: 12, 20: 6}
  cycle:
    n: 72
    rules: *rules
    values: {11: 1, 12: 1, 13: 0, 14: 1, 15: 0, 16: 4, 17: 10, 18: 22, 19: 47, 20: 13}
  costless:
    n: 53
    rules: *rules
    values: {11: 0, 12: 4, 13: 0, 14: 4, 15: 4, 16: 4, 17: 9, 18: 21, 19: 40, 20: 15}
