# The report's chapter for audits that the paper does not have.
version: 1
order: 20
questions:
  extensions:
    label: Extension
    title: "Our extensions: stronger audits"
    text: Do the results hold up under further checks, which the paper does not have?
    answered_by:
      reworded.: Does a model choose as people do, however the game is worded?
