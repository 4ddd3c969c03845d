# What a study folder's own games, cells, anchors and claims get. docs/tutorial/game.md describes them.
version: 1
order: 90
questions:
  own:
    label: Own
    title: This study's own games, data and claims
    text: What do the models do in the experiments that this study adds, and is it like people?

verdicts:
  needs: ["own:claims", "own:anchors", "own:cells", "own:baselines"]
  foreseeable: true
  shown_in: [own_claims, own_anchors, own_levels, table_controls, findings, card]

targets:
  own_claims:
    <<: &own
      questions: [own]
      section: ""
      status: outside the plan
    kind: table
    label: Own claims
    title: The tier of each claim
    caption: The claims in config/own.yaml, and the level of each anchor there, on the same ladder.
    needs: &claims ["own:claims"]
    when: *claims
    anchors: ["*"]
  own_surveys:
    <<: *own
    kind: table
    label: Own surveys
    title: The answers to each survey
    caption: Each question by condition, and how far the order of its options moves the answer.
    needs: &surveys ["own:surveys"]
    when: *surveys
  own_outcomes:
    <<: *own
    kind: table
    label: Own outcomes
    title: Every measure in every cell
    caption: Mean ± standard deviation over runs. The primary outcome comes first.
    needs: &compared ["own:cells", "own:baselines"]
    when: &cells ["own:cells"]
  own_roster:
    <<: *own
    kind: table
    label: Own roster
    title: What each model played
    caption: What each model is, and how much it played of the cells that this study adds.
    needs: ["own:cells", "own:crossings"]
    when: *cells
  own_contrasts:
    <<: *own
    kind: table
    label: Own contrasts
    title: Each cell against its baseline
    caption: >-
      Exact Mann–Whitney tests of the primary outcome, with Cliff's δ and Holm's adjustment within
      each family.
    needs: *compared
    when: *cells
  own_shifts:
    <<: *own
    kind: figure
    label: Own shifts
    title: The primary outcome in each cell
    caption: How far another apparatus, story or rule moves each model from its baseline.
    needs: *compared
    when: *cells
  own_seats:
    <<: *own
    kind: table
    label: Own seats
    title: Choices and payoffs by who sat there
    caption: The members of each mix, and each population by the columns that it is split by.
    needs: &seats ["own:seats"]
    when: *seats
  own_series:
    <<: *own
    kind: figure
    label: Own series
    title: The baselines over rounds and choices
    caption: Each measure that is a series, as the mean over runs. Counts are pooled.
    needs: &games ["own:games"]
    when: *games
  own_anchors:
    <<: *own
    kind: table
    label: Own anchors
    title: The human data, and the models against them
    caption: Each anchor in config/own.yaml, with an account of every row in its file.
    needs: &anchored ["own:anchors"]
    when: *anchored
    anchors: ["*"]
  own_levels:
    <<: *own
    kind: figure
    label: Own levels
    title: People and the models
    caption: Each model's answers beside people's, in every condition for which there are human data.
    needs: *anchored
    when: *anchored
    anchors: ["*"]
