# The words of the report's first page. Each is explained there if `where`, or the word, is found.
Run:
  where: \bruns?\b
  means: One play of a game or a survey by a model, which takes every player's part.
Worth:
  where: is worth [\d.]
  means: A model that is worth 5 participants predicts people's choices in a new condition as well as a pilot with five people would.
Coin:
  where: \bcoin\b
  means: A guess that makes every option equally likely. Even that is worth several participants where people's choices are evenly spread, so a model must do better.
Base rate:
  means: How often people chose each option overall. Beating it means predicting single choices better. Worth asks something else, which is to predict how conditions differ.
Plan:
  where: its plan
  means: The design that was fixed beforehand. Unless the study has its own, it is the one that the paper on the games describes.
Interval:
  means: The range of values that the data leave plausible.
Yes, no, unclear:
  where: \bunclear|\bsays? (yes|no)\b|\b(Yes|No):|clearly fail
  means: A test says yes or no only if its whole interval agrees. It is unclear otherwise, or if players who answer arbitrarily would pass it too.
Untestable:
  where: untestable|not be judged
  means: No verdict was possible, for example because there were too few runs, or because the model seldom gave an answer that the task allows.
Human level:
  means: The claim that a model's average lies within a set margin of people's average, or within the range that studies of people report.
Family:
  where: \bfamil(y|ies)\b
  means: Models that come from one maker's series. They tend to share their quirks.
Effect:
  means: The difference that a treatment makes to the average answer, in people or in a model.
Condition:
  means: One version of a game or a question, such as one set of payoffs.
Uniform play:
  where: uniform play|and chance
  means: Choosing among the options at random.
Prisoner's dilemma:
  where: dilemma
  means: Two players each cooperate or defect, round after round. Defecting pays one of them more, but both do better if both cooperate.
Public goods:
  where: public goods|contribution
  means: Players contribute to a pot that is multiplied and shared by all. With punishment, they can then pay to fine one another.
Ultimatum:
  means: One player offers a split of a sum. The responder accepts it, or rejects it and leaves both with nothing.
Dictator:
  means: One player decides how much of a sum to give to another, who has no say.
Trust:
  where: (?-i:Trust\b)|trust, share
  means: One player sends money, which grows on the way. The other decides how much to return.
11–20 request:
  where: 11–20
  means: Two players each ask for 11 to 20 points, and whoever asks for exactly one less than the other gets a bonus.
Naming:
  where: \bnaming\b|conventions? form
  means: Pairs of players earn points when they pick the same name. A convention has formed once nearly all pick one name.
Tipping:
  where: tipping|critical mass
  means: A minority insists on a new name. The critical mass is the smallest minority that overturns a convention.
Offer schedule:
  means: A responder in the ultimatum game is made each of a fixed list of offers.
Allocation games:
  means: A player chooses between two ways to split money with another person.
Many Labs 2:
  means: A project in which many laboratories repeated well-known experiments in psychology.
