version: 1
order: 20
targets:
  verdicts:
    kind: table
    label: Verdicts
    title: Every verdict, with its reason
    caption: One row for each model and test. Every other table, figure and page takes its verdicts from here.
    paper: silica
    section: ""
    status: our extension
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
    anchors: ["*"]
  figure_overview:
    kind: figure
    label: Overview
    title: Models against people and chance
    caption: Each baseline level that has a human value, with what uniform play scores.
    paper: silica
    section: ""
    status: our extension
    when: &levels
      - dilemma.baseline
      - public_goods.baseline
      - punishment.baseline
      - ultimatum.baseline
      - dictator.baseline
      - trust.baseline
    needs: *levels
    anchors: ["*"]
