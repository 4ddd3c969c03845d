"""The packed schedule: every decode is filled with the tokens of as many prompts as it takes."""
