"""Reads quiz questions from spreadsheets. It needs no settings or database.

`files` turns bytes into tables of cells, `layouts` finds what the columns mean, `questions` turns
one row into a question, and `reader` applies those two to whole sheets.
"""
