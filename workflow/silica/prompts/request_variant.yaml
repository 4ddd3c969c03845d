# The rules of the 11–20 game's other versions. All else is worded as in the basic game, and so are
# the rules where they agree. Changing a word re-runs that version's cell.
version: 1
cycle: >-
  You and another player each request from {lowest} to {highest} points, once and at the same time.
  Each gets the points requested. A player whose request is exactly one {bonus_for} than the
  other's also gets a bonus of {bonus} points. So does a player who requests {own} when the other
  requests {other}.
costless: >-
  You and another player each request from {lowest} to {highest} points, once and at the same time.
  A request of {highest} gets {highest} points, and any other request gets {flat} points. A player
  whose request is exactly one {bonus_for} than the other's also gets a bonus of {bonus} points.
