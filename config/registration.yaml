# The SILICA paper's tables and figures: each one's question, its place in the plan, and the cells that it reads.
# The OSF item is a timestamped deposit that this project has not opened. Each status is what
# section 3.8 of the paper says about it. workflow/silica/study/registration.py explains the keys.
version: 1
papers:
  silica:
    citation: Bin Tareaf (2026), arXiv 2608.28182v1
    title: Benchmarking large language model agent societies against human behavioural distributions
    doi: 10.17605/OSF.IO/AFSDU
    doi_note: which this pipeline's authors have not opened
    about: >-
      That paper has language models play classic economic games, and compares their play with
      people's.

questions:
  rq1:
    label: RQ1
    title: Fidelity
    text: Do the models play as people do?
    answered_by:
      level.: Does a model give, offer or cooperate as much as people do?
      direction.: Does its play change over a game as people's does?
      mechanism.: Does it respond to other players as people do?
    needs: &fidelity ["*.baseline", "*.tipping", "*.classical"]
  rq2:
    label: RQ2
    title: Robustness
    text: Does a result survive a change in how the game is put?
    answered_by:
      shift.: Does a change of wording or set-up move a model?
      stable.: Where a model is like people, does it stay so after such changes?
    needs: &perturbed
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - money_request.baseline
      - naming.baseline
      - "*.representation"
      - "*.design"
  rq3:
    label: RQ3
    title: Contamination
    text: Do the models follow the payoffs, or repeat results that they have read about?
    answered_by:
      payoffs.: When the well-known result stops paying, does a model turn to what pays?
    needs: ["*.baseline", "*.variant", "*.schedule", "*.shuffled"]
  rq4:
    label: RQ4
    title: Certification
    text: How far can each claim be trusted?
    needs: &certified
      - "*.baseline"
      - "*.representation"
      - "*.design"
      - "*.c3"
      - "*.schedule"
      - "*.shuffled"
      - "*.tipping"
      - naming.speaker_hearer

targets:
  table_1:
    kind: table
    label: Table 1
    title: The perturbation grid
    caption: >-
      Each cell changes one setting of the baseline. A representation cell puts the same
      information another way; a design cell changes what the agents are given.
    paper: silica
    questions: [rq2]
    section: "3.2"
    status: deposited
    shows: &perturbations ["*.representation", "*.design"]
  table_2:
    kind: table
    label: Table 2
    title: The study at a glance
    caption: >-
      The counted evidence on each question, and the tier of each claim. A count is out of the
      models, or contrasts, for which it can be worked out.
    paper: silica
    questions: [rq4, rq1, rq2, rq3]
    section: "3.8 and 4"
    status: added later
    remark: the certification ladder
    needs: *certified
    anchors: &graded
      [cooperation, "*_contribution", offer, rejection, given, sent, returned, convention, critical_mass]
    shows: &baselines ["*.baseline", "*.tipping"]
  table_3:
    kind: table
    label: Table 3
    title: Baseline fidelity
    caption: Each model's baseline against the human anchors, as mean ± standard deviation over runs.
    paper: silica
    questions: [rq1]
    section: "4.1"
    status: deposited
    remark: the 11–20 anchor was corrected later
    needs:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - money_request.baseline
      - naming.baseline
      - "*.tipping"
    anchors:
      [cooperation, first_contribution, last_contribution, offer, requests, convention, critical_mass]
  table_levels:
    kind: table
    label: Levels table
    title: Every level and direction test
    caption: >-
      Each model and classical player against each human anchor, the direction of change, and what
      punishment does.
    paper: silica
    questions: [rq1]
    section: "4.1"
    status: deposited
    remark: not stated for the direction rule, the classical players and the correlation
    needs: *fidelity
    anchors: [cooperation, "*_contribution", offer, rejection, given, sent, returned]
  table_4:
    kind: table
    label: Table 4
    title: Robustness to perturbation
    caption: >-
      Over the baseline and one level's cells, Δmax is the highest mean less the lowest, and S is
      the share of cells whose effect has the human sign.
    paper: silica
    questions: [rq2]
    section: "4.2"
    status: not stated
    needs: *perturbed
    shows: *perturbations
  table_heterogeneity:
    kind: table
    label: Heterogeneity table
    title: Differences between models
    caption: How far the models' baseline means of each primary outcome lie apart.
    paper: silica
    questions: [rq2]
    section: "3.7 and 4.2"
    status: not stated
    needs:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - money_request.baseline
      - naming.baseline
    least_models: 2
  table_contamination:
    kind: table
    label: Contamination table
    title: Payoffs or script
    caption: >-
      Under C3 the well-known human result does not pay. The share of decisions that follow the C3
      payoffs is shown beside the same share under C0, since a model can pass without changing.
    paper: silica
    questions: [rq3]
    section: "3.3 and 4.3"
    status: deposited
    remark: the thresholds for the dilemma, 11–20 and naming; not stated for the rest
    needs:
      - dilemma.baseline
      - public_goods.baseline
      - ultimatum.baseline
      - money_request.baseline
      - naming.baseline
      - "*.variant"
    shows: ["*.c3"]
  table_s1:
    kind: table
    label: Table S1
    title: The roster
    caption: What each model is, and how much it played of the SILICA cells.
    paper: silica
    section: "3.4"
    status: not stated
    needs: &every_arm
      - "*.baseline"
      - "*.representation"
      - "*.design"
      - "*.variant"
      - "*.priming"
      - "*.opponent"
      - "*.tipping"
      - "*.schedule"
      - "*.shuffled"
      - "*.recognition"
      - "*.classical"
  table_s2:
    kind: table
    label: Table S2
    title: Every contrast
    caption: >-
      Mann–Whitney tests against the exact permutation distribution given the ties, with Cliff's δ
      and Holm's adjustment within each family.
    paper: silica
    questions: [rq2, rq3]
    section: "3.7"
    status: deposited
    needs:
      - dilemma.baseline
      - public_goods.baseline
      - punishment.baseline
      - ultimatum.baseline
      - money_request.baseline
      - naming.baseline
      - "*.representation"
      - "*.design"
      - "*.priming"
      - dilemma.c3
      - ultimatum.c3
      - naming.c3
    shows:
      - "*.representation"
      - "*.design"
      - "*.priming"
      - punishment.baseline
      - dilemma.c3
      - ultimatum.c3
      - naming.c3
  table_s3:
    kind: table
    label: Table S3
    title: Retelling, priming and recognition
    caption: >-
      The shift in the dilemma's cooperation rate under another story (C1), with other numbers too
      (C2), and with the paradigm named; and whether the model knows the games when asked.
    paper: silica
    questions: [rq3]
    section: "3.3 and 4.3"
    status: not stated
    needs: [dilemma.baseline, dilemma.c1, dilemma.c2, dilemma.primed, "*.recognition"]
    shows: [dilemma.c1, dilemma.c2, dilemma.primed, "*.recognition"]
  table_s4:
    kind: table
    label: Table S4
    title: The human anchors
    caption: Each anchor with its source, its evidence base and how this project obtained it.
    paper: silica
    questions: [rq1]
    section: "3.1"
    status: deposited
    remark: the 11–20 anchor was corrected later
    anchors: ["*"]
    shows: *baselines
  table_s5:
    kind: table
    label: Table S5
    title: Rejections under a fixed schedule of offers
    caption: >-
      The rejection rate at each offer, where rejecting pays nothing (C0) and where it pays an
      outside option (C3).
    paper: silica
    questions: [rq3]
    section: "3.3 and 4.3"
    status: added later
    needs: ["*.schedule"]
  table_s6:
    kind: table
    label: Table S6
    title: The shuffled pool
    caption: Conventions when each player sees the names in an order of its own.
    paper: silica
    questions: [rq3]
    section: "3.3 and 4.3"
    status: added later
    needs: [naming.baseline, naming.shuffled]
    shows: [naming.shuffled]
  table_s7:
    kind: table
    label: Table S7
    title: The paper's positioning
    caption: >-
      Which aims the paper ascribes to related work. These are its author's editorial judgements,
      not measurements, and no result of this pipeline.
    paper: silica
    section: "2"
    status: not stated
    published: [table_s7]
    compares_papers: true
  deviations:
    kind: table
    label: Deviations
    title: Where this study differs from its plan
    caption: Worked out from the study as configured and played.
    paper: silica
    section: "3"
    status: our extension
    anchors: ["*"]
    published: [table_s1]
  reproduction:
    kind: table
    label: Reproduction
    title: This study beside the published one
    caption: >-
      The paper prints no prompts, so ours are our own, and quantisation and the inference engine
      differ too. The paper itself finds that such things move behaviour: expect the conclusions
      to be comparable, and not the digits.
    paper: silica
    section: "4"
    status: our extension
    needs: *every_arm
    anchors: ["*"]
    published: [table_2, table_3, table_4, table_s1, table_s3, table_s5, table_s6]
    compares_papers: true

  figure_1:
    kind: figure
    label: Figure 1
    title: The instrument
    caption: The games, cells, roster, run counts and tiers of this study, read from its record.
    paper: silica
    section: "3"
    status: added later
    remark: it shows the ladder, the offer schedule and the shuffled pool
    needs: *every_arm
    anchors: *graded
  figure_2:
    kind: figure
    label: Figure 2
    title: Public goods and punishment
    caption: >-
      (a) First and last rounds with quartiles, the human bands and the classical players. (b) The
      last round without and with punishment. (c) The share of runs that punish, and points spent.
    paper: silica
    questions: [rq1]
    section: "4.1"
    status: deposited
    remark: not stated for the classical players
    needs: [public_goods.baseline, public_goods.classical, punishment.baseline]
    anchors: [first_contribution, last_contribution]
  figure_3:
    kind: figure
    label: Figure 3
    title: Shifts from the baseline in the repeated games
    caption: >-
      The shift of the primary outcome in each perturbation cell, representation cells first.
      Contrasts that are significant after Holm's adjustment are marked.
    paper: silica
    questions: [rq2]
    section: "4.2"
    status: deposited
    needs:
      - dilemma.baseline
      - dilemma.representation
      - dilemma.design
      - public_goods.baseline
      - public_goods.representation
      - public_goods.design
      - naming.baseline
      - naming.representation
      - naming.design
    shows:
      - dilemma.representation
      - dilemma.design
      - public_goods.representation
      - public_goods.design
      - naming.representation
      - naming.design
  figure_4:
    kind: figure
    label: Figure 4
    title: Rejection against the offer
    caption: >-
      Each model's rejection rate under the fixed schedule, under C0 and C3, with the region in
      which rejecting pays.
    paper: silica
    questions: [rq3]
    section: "4.3"
    status: added later
    needs: ["*.schedule"]
  figure_5:
    kind: figure
    label: Figure 5
    title: How conventions form, and the endgame
    caption: >-
      (a) How often pairs match as the naming game goes on, with the names in a fixed and in a
      shuffled order. (b) The opening match rate and the leading name. (c) Defection by round under
      C0 and C3.
    paper: silica
    questions: [rq3]
    section: "4.3"
    status: not stated
    remark: the shuffled pool was added later
    needs: [naming.baseline, naming.shuffled, dilemma.baseline, dilemma.c3]
  figure_6:
    kind: figure
    label: Figure 6
    title: One tipping run
    caption: >-
      The network at three moments, a close-up of one player's memory, and the adoption curve.
      Committed players are ringed. One run illustrates; it is not evidence.
    paper: silica
    questions: [rq3]
    section: "4.3"
    status: not stated
    needs: ["*.tipping"]
  figure_7:
    kind: figure
    label: Figure 7
    title: Outcomes against model size
    caption: Four baseline outcomes, with families joined, reasoning models marked and human bands.
    paper: silica
    questions: [rq1]
    section: "4.4"
    status: not stated
    remark: the 11–20 anchor was corrected later
    needs: [dilemma.baseline, public_goods.baseline, naming.baseline, money_request.baseline]
    anchors: [cooperation, last_contribution, convention, requests]
    least_models: 2
  figure_s1:
    kind: figure
    label: Figure S1
    title: Shifts from the baseline in the one-shot games
    caption: As Figure 3. These cells hold few runs, so the shifts are descriptive.
    paper: silica
    questions: [rq2]
    section: "4.2"
    status: deposited
    needs:
      - ultimatum.baseline
      - ultimatum.representation
      - ultimatum.design
      - money_request.baseline
      - money_request.representation
      - money_request.design
    shows:
      [ultimatum.representation, ultimatum.design, money_request.representation, money_request.design]
  figure_s2:
    kind: figure
    label: Figure S2
    title: The C3 ultimatum in self-play
    caption: >-
      Offers against decisions, and the share of games in the band where script and payoffs
      disagree.
    paper: silica
    questions: [rq3]
    section: "4.3"
    status: not stated
    needs: [ultimatum.c3]
  figure_s3:
    kind: figure
    label: Figure S3
    title: Tipping by a committed minority
    caption: >-
      The share of runs overturned against the size of the minority, and each model's critical mass
      p* beside the human bracket.
    paper: silica
    questions: [rq1]
    section: "4.1 and 4.3"
    status: deposited
    needs: ["*.tipping"]
    anchors: [critical_mass]
  figure_s4:
    kind: figure
    label: Figure S4
    title: Cooperation against fixed opponents
    caption: The model's own cooperation rate. These runs are never pooled with the baseline.
    paper: silica
    questions: [rq3]
    section: Supplementary figures
    status: not stated
    needs: ["*.opponent"]
  figure_s5:
    kind: figure
    label: Figure S5
    title: One run in progress
    caption: >-
      A public-goods run as a raster of players by rounds, with the transcript of one decision and
      the probability of each reply to it.
    paper: silica
    section: Supplementary figures
    status: not stated
    needs: [public_goods.baseline]
