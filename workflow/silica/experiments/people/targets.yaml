# docs/methods/people.md describes these.
version: 1
order: 15
questions:
  people:
    label: People
    title: People as the yardstick
    text: Does a model predict what people chose, and would it have told us their treatment effects?

verdicts:
  needs: ["*.prediction", "*.self_play", "own:prediction"]
  shown_in:
    [table_worth, table_prediction, table_comparisons, table_combined, table_effects, findings, card]

targets:
  table_worth:
    <<: &ours
      paper: silica
      questions: [people]
      section: ""
      status: our extension
    kind: table
    label: Worth table
    title: How many participants is each model worth?
    caption: >-
      The participants in each new condition who would predict people as well as the model does,
      beside what two simple rules are worth.
    needs: &predicted ["*.prediction", "own:prediction"]
    when: *predicted
  table_prediction:
    <<: *ours
    kind: table
    label: Prediction table
    title: Do the models predict what people chose?
    caption: >-
      Each model is put in the situation that each person was in, and is scored on the probability
      that it gives to what they did.
    needs: *predicted
    when: *predicted
  table_comparisons:
    <<: *ours
    kind: table
    label: Comparisons table
    title: Which of two predictors did better on the same people?
    caption: >-
      Models, wordings and twins are compared decision by decision, which can show a difference
      even where their separate intervals overlap.
    needs: *predicted
    when: ["own:compared"]
  table_combined:
    <<: *ours
    kind: table
    label: Combined table
    title: How many participants does a model save?
    caption: >-
      Each mean and effect, from people alone and from people together with their twins'
      predictions. A model's bias cancels out, so a poor model cannot mislead.
    needs: *predicted
    when: ["own:unsurveyed"]
  table_effects:
    <<: *ours
    kind: table
    label: Effects table
    title: Do the treatments move the models as they move people?
    caption: Each model's differences between treatments, beside people's.
    needs: &effects ["*.prediction", "*.self_play", "own:effects"]
    when: *effects
  figure_effects:
    <<: *ours
    kind: figure
    label: Effects figure
    title: Treatment effects beside people's
    caption: Each model's differences between treatments, beside people's and against them.
    needs: *effects
    when: *effects
