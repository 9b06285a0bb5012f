"""Parsers for level files and resource files. They take bytes, and do not use Django."""
