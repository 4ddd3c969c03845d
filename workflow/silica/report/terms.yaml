# Shown at the foot of each page of the report on which `where` is found; by default, the term.
"±":
  means: After a model's mean, the standard deviation over runs. After a human value, the margin within which a model counts as equivalent.
"[low, high]":
  where: '\[[+−\d]'
  means: An interval, unless a note says otherwise.
Units:
  where: cooperation|contribution|offer|gift|giving|trust
  means: A level is a share, from 0 to 1, of the endowment, the pie or the decisions. A shift is a difference of two such shares.
Corridor:
  means: The range of human results across studies. “In corridor” asks only whether the model's mean lies in it.
Anchor:
  means: A human value, range or distribution that models are held against.
C0 to C3:
  where: \bC[0-3]\b
  means: C0 is the usual game. C1 tells it as another story, and C2 changes its numbers too. C3 changes the payoffs so that the well-known human result does not pay.
Yes, no, unclear, untestable:
  where: unclear|untestable
  means: Yes, the interval lies inside what the test asks. No, it lies wholly outside. Unclear, neither, or players who lack the property do as well. Untestable, no verdict was possible.
Tiers:
  where: \btier
  means: Tier 1, exploratory, if one model shows the claim. Tier 2, robust, if it also survives the perturbations and C3 in {families} model families. Tier 3, transferable, if those models also have people's level and mechanism.
Cell:
  where: \bcells?\b
  means: One game under one set of rules, put to the players in one way. A run is one seeded play of it.
Representation, design:
  where: representation|perturbation
  means: Two kinds of perturbation. The first puts the same information another way; the second changes what players are given.
Legal mass:
  means: The probability that a model gives to the legal replies together. Below {low_legal_mass:g}, its choices among them mean little.
δ:
  where: (?-i:δ)
  means: Cliff's effect size, from −1 to 1. At either end, the two sets of runs do not overlap.
Holm:
  means: An adjustment of p for the number of tests in a family. Below {alpha:g} is significant.
Status:
  where: "status: (deposited|added later|not stated|our extension|outside the plan|planned)"
  means: How this stands to the plan. “Deposited” or “planned”, it is in the plan. “Added later”, it came afterwards. “Not stated”, the paper does not say. “Our extension” or “outside the plan”, the paper does not have it.
