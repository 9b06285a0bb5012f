"""The rules of Snake. They use no sockets or clock: time and randomness are passed in."""
