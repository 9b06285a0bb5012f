"""A database backend. Django looks for its `base` module."""
