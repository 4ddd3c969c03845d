"""The one table of verdicts: how a row is judged and stored, and the tiers that follow."""
