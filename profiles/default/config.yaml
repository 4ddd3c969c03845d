# Snakemake reads this profile by itself. A GPU limit here would override the user's, so the
# workflow sets that default.
rerun-triggers: [mtime, params]
rerun-incomplete: true
# The workflow takes a lock of its own, which cannot outlive a killed process.
nolock: true
# One failing model does not stop the others.
keep-going: true
show-failed-logs: true
scheduler: greedy
