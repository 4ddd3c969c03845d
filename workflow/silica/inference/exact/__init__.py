"""The exact schedule: one prompt at a time, so that no answer depends on what else is asked."""
