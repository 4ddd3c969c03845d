"""Surveys: games that `config/own.yaml` declares in words, with no code."""
