"""Backing up and restoring a whole site, on either database and from one to the other."""
