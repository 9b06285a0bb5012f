"""Prepared quizzes: their storage, their media and their pages."""
