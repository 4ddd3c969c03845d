version: 2
title: Each way to answer
models:
  - {name: Scored, repository: scripted/Model}
  - {name: Reasoning, repository: scripted/Model, answer: reason_first}
  - {name: Thinking, repository: scripted/Model, thinking: true}
  - {name: Generating, repository: scripted/Model, answer: generate}
  - {name: Thinking-aloud, repository: scripted/Model, thinking: true, answer: generate}
cells: [lots.baseline]
# Budgets are part of a run's identity already, so a new default is no new protocol.
inference: {step_by_step_tokens: 10, thinking_tokens: 20, reply_tokens: 30}
