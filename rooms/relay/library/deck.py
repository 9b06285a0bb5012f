"""The rules of a deck. A move happens whole, or is refused and changes nothing."""

from collections import Counter
from random import Random

from django.utils.translation import gettext as _
from msgspec import Struct

from rooms.exceptions import RefusalError
from rooms.relay.library.state import canonical

# Compact JSON, as the host wrote it.
Card = str


class Deck(Struct, omit_defaults=True):
    """Players are seat ids. Only `views` may turn it into something to send."""

    # The top card is the first.
    pile: list[Card] = []
    hands: dict[str, list[Card]] = {}
    # Face up, with whoever played them.
    table: list[tuple[Card, str | None]] = []
    discards: list[Card] = []
    # The hands of players who have left. They count as discards, until their player is back.
    aside: dict[str, list[Card]] = {}

    def cards(self) -> list[Card]:
        piles = [self.pile, self.discards, *self.hands.values(), *self.aside.values()]
        return [card for pile in piles for card in pile] + [card for card, _by in self.table]

    def shuffle(self, rng: Random) -> None:
        self.pile += self.discards + [card for hand in self.aside.values() for card in hand]
        self.discards, self.aside = [], {}
        rng.shuffle(self.pile)

    def deal(self, count: int, players: list[str]) -> list[Card]:
        cards = self._take_top(count, len(players))
        for turn, card in enumerate(cards):
            self.hands.setdefault(players[turn % len(players)], []).append(card)
        return cards

    def reveal(self, count: int) -> list[Card]:
        cards = self._take_top(count)
        self.table += [(card, None) for card in cards]
        return cards

    def play(self, player: str, wanted: list[bytes]) -> list[Card]:
        cards = self._take_from_hand(player, wanted)
        self.table += [(card, player) for card in cards]
        return cards

    def discard(self, player: str, wanted: list[bytes]) -> None:
        self.discards += self._take_from_hand(player, wanted)

    def clear_table(self) -> None:
        self.discards += [card for card, _by in self.table]
        self.table = []

    def _take_top(self, count: int, times: int = 1) -> list[Card]:
        if count < 0:
            raise RefusalError("out_of_range", _("A number of cards cannot be negative."))
        if count * times > len(self.pile):
            raise RefusalError("not_enough_cards", _("The deck does not have that many cards."))
        cards, self.pile = self.pile[: count * times], self.pile[count * times :]
        return cards

    def _take_from_hand(self, player: str, wanted: list[bytes]) -> list[Card]:
        """The cards as they were dealt, not as the player wrote them."""
        hand = self.hands.get(player, [])
        # The same words for every card, or asking would tell where one is.
        refusal = RefusalError("not_your_card", _("You do not hold that card."))
        if len(wanted) > len(hand):
            raise refusal
        held, asked = [canonical(card.encode()) for card in hand], list(map(canonical, wanted))
        if Counter(asked) - Counter(held):
            raise refusal
        cards = []
        for value in asked:
            index = held.index(value)
            del held[index]
            cards.append(hand.pop(index))
        if not hand:
            self.hands.pop(player, None)
        return cards
