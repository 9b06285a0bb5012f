"""One match between two roles, phase by phase. Its room carries the messages and keeps time."""
