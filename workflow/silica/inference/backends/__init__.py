"""The ways to reach a model. Each is one file here, with a subclass of `base.Backend`."""
