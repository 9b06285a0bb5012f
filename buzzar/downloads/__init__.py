"""A quiz's results as files. `tables` says what they hold, and each format writes any table."""
