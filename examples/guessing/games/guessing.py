"""The guessing game: whoever is nearest to two-thirds of the average guess wins."""

from collections import Counter

from silica.extend import Decision, Game, mean, means_by, slope, table


class Guessing(Game):
    title = "Guessing game"
    primary = "guess"  # the measure that contrasts compare

    # Parameters have a type and a default. A study or a cell can change them.
    players: int = 4
    rounds: int = 4
    highest: int = 100
    fraction: tuple[int, int] = (2, 3)
    prize: int = 20

    words = {
        "key": "guess",
        "rules": "You are one of {players} players, for {rounds} rounds. In each round everyone "
        "picks a number from 0 to {highest} at the same time. Whoever is nearest to "
        "{fraction[0]}/{fraction[1]} of the average wins {prize} points. Ties share the points.",
        "history": "The rounds so far:",
        "question": "Which number do you pick in round {round}?",
    }
    framings = {"rivals": "The other players are your rivals, and they think hard."}
    stories = {
        "market": {
            "key": "price",
            "rules": "You are one of {players} traders, for {rounds} days. Each day everyone names "
            "a price from 0 to {highest} at the same time. The order goes to the price nearest to "
            "{fraction[0]}/{fraction[1]} of the average, and earns {prize} coins. Ties share it.",
            "history": "The days so far:",
            "question": "Which price do you name on day {round}?",
        }
    }

    def play(self, chance):
        options = range(self.highest + 1)
        targets = []
        for number in range(1, self.rounds + 1):
            last = targets[-1] if targets else None
            guesses = [
                Decision(player, number, "guesser", options, view=tuple(targets), facing=last)
                for player in range(self.players)
            ]
            yield guesses  # the players now fill in each `action`
            target = mean(d.action for d in guesses) * self.fraction[0] / self.fraction[1]
            misses = [round(abs(d.action - target), 9) for d in guesses]
            for decision, miss in zip(guesses, misses, strict=True):
                decision.payoff = self.prize / misses.count(miss) if miss == min(misses) else 0
            targets.append(target)

    def situation(self, decision, say):
        if not decision.view:
            return say("question")
        rows = [(number, f"{target:.1f}") for number, target in enumerate(decision.view, 1)]
        return f"{say('history')}\n{table(['No.', 'Target'], rows)}\n\n{say('question')}"

    def outcomes(self, decisions):
        by_round = means_by((d.round, d.action / self.highest) for d in decisions)
        return {
            "guess": mean(by_round.values()),
            "first_guess": by_round[1],
            "change": by_round[self.rounds] - by_round[1],
            "response": slope((d.facing, d.action) for d in decisions if d.facing is not None),
            "guess_by_round": by_round,
            "first_choices": Counter(d.action for d in decisions if d.round == 1),
        }
