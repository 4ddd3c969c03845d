version: 1
order: 21
targets:
  table_controls:
    kind: table
    label: Controls table
    title: What chance and people score
    caption: >-
      For each level, direction and mechanism test, at this study's size: how often scripted players
      pass it by chance, and how often people would.
    paper: silica
    questions: [extensions]
    section: ""
    status: our extension
    needs: ["*.baseline", "own:claims"]
    when: ["*.baseline", "own:claims"]
    anchors: ["*"]
