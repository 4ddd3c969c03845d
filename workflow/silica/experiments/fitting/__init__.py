"""Models that are fitted to people's choices, and scored on those that they have not seen."""
