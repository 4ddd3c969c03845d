"""What a study folder adds: games in `games/`, and the words, claims and anchors of its config."""
