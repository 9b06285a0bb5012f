"""The keys of a catalogued game's room options."""

# The key of its `Release`, and what the room needs of that without a query.
RELEASE = "release"
VERSION = "version"
MIN_PLAYERS = "min_players"
