"""The words that a room draws from."""

from collections.abc import Mapping, Sequence
from random import Random

from sketch.rules.words import Word

# A built-in word's English name, or a position in the room's own list.
WordId = str | int

CHOICES = 3


class Deck:
    def __init__(self, built_in: Mapping[str, Word], own: Sequence[str], only_own: bool) -> None:
        self._built_in = built_in
        self._own = own
        self._only_own = only_own

    def __getitem__(self, word_id: WordId) -> Word:
        if isinstance(word_id, int):
            return Word.as_typed(self._own[word_id])
        # A later release may have dropped it from the table.
        return self._built_in.get(word_id) or Word.as_typed(word_id)

    def deal(self, used: Sequence[WordId], rng: Random) -> list[WordId]:
        """Three words. In a mixed deck one is the room's own, while any of those is unused."""
        own = range(len(self._own))
        if self._only_own:
            return least_used(own, used, CHOICES, rng)
        choices = [each for each in least_used(own, used, 1, rng) if each not in used]
        return choices + least_used(list(self._built_in), used, CHOICES - len(choices), rng)


def least_used(
    words: Sequence[WordId], used: Sequence[WordId], count: int, rng: Random
) -> list[WordId]:
    """Unused words at random, and then those that were used longest ago."""
    last_use = {word: index for index, word in enumerate(used)}
    shuffled = rng.sample(words, len(words))
    return sorted(shuffled, key=lambda word: last_use.get(word, -1))[:count]
