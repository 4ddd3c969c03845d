# The paper's own tables and figures are in config/registration.yaml.
version: 1
order: 0
verdicts:
  needs:
    - "*.baseline"
    - "*.representation"
    - "*.design"
    - "*.c3"
    - "*.schedule"
    - "*.shuffled"
    - "*.tipping"
    - naming.simultaneous
  foreseeable: true
  shown_in:
    - table_2
    - table_levels
    - table_contamination
    - table_controls
    - reproduction
    - figure_1
    - findings
    - figure_overview
    - card
    - rq1
    - rq2
    - rq3
    - rq4
