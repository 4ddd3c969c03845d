version: 1
order: 27
verdicts:
  needs: ["*.paraphrase", "own:paraphrase"]
  shown_in: [table_paraphrase]
targets:
  table_paraphrase:
    kind: table
    label: Paraphrase table
    title: The same games in other words
    caption: >-
      Exact outcomes of the one-shot games and of first rounds in equivalent wordings, with an
      interval over wordings; how likely the forced opening of a reply was; and the probability
      that falls on numbers which the prompt names.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    when: ["*.paraphrase", "own:paraphrase"]
    needs: ["*.paraphrase", "own:paraphrase"]
    anchors: [first_contribution, offer, given, sent, returned, requests]
