version: 1
surveys:
  sharing:
    title: Allocation games
    text: >-
      You are paired, once, with a stranger whom you will never meet. You choose how many points each
      of you is paid, and the stranger has no say. Points are exchanged for money at the end.
    conditions: {file: anchors/games.csv, id: game, may_publish: true}
    questions:
      allocation:
        text: Which payment do you choose?
        options:
          X: You get {self_x} points, and the stranger gets {other_x}.
          Y: You get {self_y} points, and the stranger gets {other_y}.

decisions:
  zurich:
    title: Allocation games
    citation: Bruhin, Fehr and Schunk (2019), Journal of the European Economic Association 17(4)
    survey: sharing
    data: {file: anchors/choices.csv}
    questions: {allocation: choice}
    participant: person
    may_publish: true
