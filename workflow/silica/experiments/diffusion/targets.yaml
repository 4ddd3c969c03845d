# The diffusion study belongs to its own paper, not to the OSF plan.
version: 1
order: 10
papers:
  diffusion:
    citation: arXiv 2502.13160v1
    title: Understanding Dynamic Diffusion Process of LLM-based Agents under Information Asymmetry
    about: That paper follows a piece of news through a small society of agents played by a model.

questions:
  diffusion:
    label: Diffusion
    title: Information diffusion
    text: How does news spread among agents, played by a model, who write to each other and can invite newcomers?

verdicts:
  needs: ["diffusion.*"]
  files: [diffusion/embeddings.json]
  shown_in: [diffusion_claims]

targets:
  diffusion_claims:
    <<: &diffusion
      paper: diffusion
      questions: [diffusion]
      section: ""
      status: not stated
      remark: outside the OSF plan
      needs: ["diffusion.*"]
      files: [diffusion/embeddings.json]
    kind: table
    label: Diffusion claims
    title: The diffusion paper's claims, tested
    caption: The paper makes its claims without statistical tests.
    status: our extension
  diffusion_figure_1:
    <<: *diffusion
    kind: figure
    label: Diffusion figure 1
    title: The society and one of its rounds
    caption: The starting networks, the releases, and what an agent sees and does in a round.
    needs: []
    files: []
  diffusion_figure_2:
    <<: *diffusion
    kind: figure
    label: Diffusion figure 2
    title: Information and diffusion gaps
    caption: >-
      The shares of all agents who received the news and who passed it on, by news item,
      release and starting network. The line between them is the conversion gap.
  diffusion_figure_3:
    <<: *diffusion
    kind: figure
    label: Diffusion figure 3
    title: Retention
    caption: The number of rounds in which some agent's message carries the news.
  diffusion_figure_4:
    <<: *diffusion
    kind: figure
    label: Diffusion figure 4
    title: One society over its rounds
    caption: >-
      The agents who wrote in a round. Colour is lineage. The more alike two agents' messages are,
      the closer they stand and the darker the edge between them.
  diffusion_figure_thresholds:
    <<: *diffusion
    kind: figure
    label: Diffusion thresholds
    title: The measures across similarity thresholds
    caption: How much each measure depends on where a message is taken to carry the news.
    status: our extension
  diffusion_table_1:
    <<: *diffusion
    kind: table
    label: Diffusion table 1
    title: Action similarity
    caption: The similarity of one agent's messages in consecutive rounds.
    published: [diffusion_similarity]
  diffusion_table_2:
    <<: *diffusion
    kind: table
    label: Diffusion table 2
    title: Example messages by motive
    caption: The motives are model-labelled. The messages are as the agents wrote them.
  diffusion_table_3:
    <<: *diffusion
    kind: table
    label: Diffusion table 3
    title: Recruitment
    caption: The new agents that agents invented, and those of them who were told the news.
    published: [diffusion_recruitment]
  diffusion_table_4:
    <<: *diffusion
    kind: table
    label: Diffusion table 4
    title: Information cocoons in one run
    caption: The pairwise similarity of the messages that each agent received.
  diffusion_table_5:
    <<: *diffusion
    kind: table
    label: Diffusion table 5
    title: The founders
    caption: The agents with whom every society starts.
    needs: []
    files: []
  diffusion_table_6:
    <<: *diffusion
    kind: table
    label: Diffusion table 6
    title: The news items
    caption: What the outside source tells the founders.
    needs: []
    files: []
  diffusion_table_ablation:
    <<: *diffusion
    kind: table
    label: Diffusion ablation
    title: Attention without each of its terms
    caption: Means over runs when the weights leave out one term at a time.
    status: our extension
  diffusion_table_cascade:
    <<: *diffusion
    kind: table
    label: Diffusion cascade
    title: An independent cascade as a yardstick
    caption: The agents beside a classical model of diffusion on the same starting networks.
    status: our extension
