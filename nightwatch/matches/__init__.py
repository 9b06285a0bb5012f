"""One match between two roles, phase by phase. Its room provides messaging and timers."""
