"""Reads a game from a folder, a zip or an address. It needs no settings, so a child process can."""
