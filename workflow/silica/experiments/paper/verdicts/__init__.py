"""Each module here is a kind of verdict; see `analysis/verdicts/stored.py`."""
