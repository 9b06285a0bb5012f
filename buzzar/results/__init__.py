"""How each question and each player did, for the results page and the downloads."""
