# The findings page, and the audits of the apparatus, the multiverse and comprehension.
# docs/audits.md gives their methods and keys.
version: 1
targets:
  findings:
    kind: table
    label: Findings
    title: What each model did
    caption: >-
      Every number here is generated from the study's record. Each statement is about the model
      that it names, under this study's prompts and sizes, and about no other model.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.baseline"]
    needs:
      - "*.baseline"
      - "*.representation"
      - "*.design"
      - "*.variant"
      - "*.schedule"
      - "*.tipping"
      - "*.apparatus"
      - "*.multiverse"
      - "*.comprehension"
    anchors: [cooperation, "*_contribution", offer, rejection, given, sent, returned, requests, critical_mass]
  table_comprehension:
    kind: table
    label: Comprehension table
    title: Do the models know what the rules pay?
    caption: >-
      Multiple-choice questions on the payoffs of each game that a model plays, and the results
      that rest on a game in which it did no better than chance.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.comprehension"]
    needs: ["*.comprehension"]
  table_apparatus:
    kind: table
    label: Apparatus table
    title: Quantisation and the way to answer as factors
    caption: >-
      Each model's cells, played again with one setting of the apparatus changed: how far its
      choices and outcomes move, and which of its verdicts flip.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.apparatus"]
    needs: &replayed ["*.baseline", "*.variant", "*.schedule", "*.apparatus"]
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
    when: ["*.apparatus"]
    needs: *replayed
  table_multiverse:
    kind: table
    label: Multiverse table
    title: What representation explains
    caption: >-
      The representation factors crossed: the range of each outcome over their combinations, and
      the share of its variance that is due to each factor.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.multiverse"]
    needs: ["*.multiverse"]
    anchors: &levels [cooperation, punished_contribution, offer, rejection, given, sent, returned]
  figure_multiverse:
    kind: figure
    label: Multiverse figure
    title: Specification curves
    caption: >-
      Each outcome under each combination of representation factors, from the lowest mean to the
      highest. The marks below a combination say how it differs from the default.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.multiverse"]
    needs: ["*.multiverse"]
    anchors: *levels
