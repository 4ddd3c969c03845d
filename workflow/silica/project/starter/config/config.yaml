# The study that `silica run` runs: a file in config/studies/.
# For another, change this line or add `--config study=NAME`.
study: first
