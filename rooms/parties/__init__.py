"""A party: one room whose members go from game to game together. docs/parties.md describes it."""
