version: 1
order: 22
targets:
  table_apparatus:
    kind: table
    label: Apparatus table
    title: Quantisation and the way to answer as factors
    caption: >-
      Each model's cells, played again with one setting of the apparatus changed: how far its
      choices and outcomes move, and which of the paper's rules flip.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.apparatus", "own:apparatus"]
    needs: &replayed ["*.baseline", "*.variant", "*.schedule", "*.apparatus", "own:apparatus"]
    anchors: [cooperation, "*_contribution", offer, given, sent, returned]
  figure_apparatus:
    kind: figure
    label: Apparatus figure
    title: How far the apparatus moves choices and outcomes
    caption: >-
      One column for each other setting. Above, the distance between the choice distributions on
      the same prompts; below, the shift of the outcome from the study's own runs.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.apparatus", "own:apparatus"]
    needs: *replayed
