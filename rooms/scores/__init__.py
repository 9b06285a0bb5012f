"""Leaderboards, and a player's own history."""
