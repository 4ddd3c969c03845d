"""A first draft of an entry under `surveys`, from a Qualtrics survey file (.qsf)."""
