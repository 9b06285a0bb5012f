"""Readers for the document’s two kinds of file. They take bytes and know no Django."""
