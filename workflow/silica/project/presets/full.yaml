# Every cell that the card reads, at the paper's sizes and run counts.
cells:
  - "*.baseline"
  - "*.representation"
  - "*.design"
  - "*.c3"
  - "*.schedule"
  - "*.shuffled"
  - "*.tipping"
  - naming.speaker_hearer
  - naming.simultaneous
people: {} # prediction and treatment effects
