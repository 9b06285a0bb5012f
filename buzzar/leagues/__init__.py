"""A series of quiz nights with one lasting code and a season table."""
