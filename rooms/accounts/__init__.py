"""Optional accounts on Django's auth, and what a player can do with their data."""
