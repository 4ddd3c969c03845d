"""`silica bench`: our engine against its peers, on one frozen trace of prompts."""
