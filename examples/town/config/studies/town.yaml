version: 2
title: News in a small town
notice: "Example: an invented town, and very few runs. Not evidence."
models:
  - name: Served
    endpoint: http://127.0.0.1:8000/v1
    served_as: SmolLM2-135M-Instruct   # the model that your server holds
    answer: structured
    concurrency: 1
cells: ["diffusion.*"]
diffusion:
  founders:
    - {age: 58, gender: woman, traits: "practical, well connected", occupation: baker}
    - {age: 34, gender: man, traits: "talkative, restless", occupation: bus driver}
    - {age: 45, gender: woman, traits: "careful, sceptical", occupation: pharmacist}
    - {age: 71, gender: man, traits: "quiet, stubborn", occupation: retired farmer}
  news:
    bridge:
      kind: road closure
      text: The bridge over the river closes on Monday for six months. All traffic must go by the mill.
    water:
      kind: health warning
      text: Tap water in the town must be boiled until further notice, since a test found bacteria.
  networks:
    streets: {edges: {file: anchors/streets.csv, may_publish: true}}
  releases:
    centre: {3: 1}          # founder: round
    edge: {4: 1, 1: 3}
  arms: {attention: ["*-positive"]}
  runs: 2
  rounds: 3
  joins: 0
  message_tokens: 40
