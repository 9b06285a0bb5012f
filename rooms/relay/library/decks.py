"""A room's decks: applies each move, and tells each player what they may know of it."""

from collections.abc import Callable, Collection, Iterable
from random import Random, SystemRandom

from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.exceptions import RefusalError
from rooms.relay.library import client_frames as frames
from rooms.relay.library import protocol, views
from rooms.relay.library.deck import Card, Deck
from rooms.relay.rules import compact

MAX_DECKS = 16
MAX_NAME_LENGTH = 50
# Of all of a room's decks together.
MAX_CARDS = 1000
MAX_BYTES = 64 * 1024

# Stores the change, and sends an event to one seat, or to everybody.
Announce = Callable[[protocol.Event, str | None], None]


class Decks:
    def __init__(self, by_name: dict[str, Deck], announce: Announce) -> None:
        self.by_name = by_name
        self.rng: Random = SystemRandom()
        self._announce = announce

    def apply(self, player: str, request: frames.DeckFrame, seats: Collection[str]) -> object:
        """Returns the request's result, if it has one. `seats` are those that can hold cards."""
        name, action = request.deck, str(request.__struct_config__.tag)
        if isinstance(request, frames.Create):
            self._create(name, request.cards)
            self._show(name, action, player)
            return None
        if (deck := self.by_name.get(name)) is None:
            raise RefusalError("unknown_deck", _("The host has not created that deck."))
        holders: list[str] = []
        face_up: list[Card] = []
        result = None
        match request:
            case frames.Deal():
                holders = list(dict.fromkeys(seats if request.players is None else request.players))
                if not all(each in seats for each in holders):
                    raise unknown_player()
                deck.deal(request.count, holders)
            case frames.Draw():
                holders = [player]
                result = deck.deal(request.count, holders)
            case frames.Reveal():
                result = face_up = deck.reveal(request.count)
            case frames.Play():
                holders, face_up = [player], deck.play(player, list(map(bytes, request.cards)))
            case frames.Discard():
                holders = [player]
                deck.discard(player, list(map(bytes, request.cards)))
            case frames.ClearTable():
                deck.clear_table()
            case frames.Shuffle():
                deck.shuffle(self.rng)
        self._show(name, action, player, holders, face_up)
        return None if result is None else views.cards(result)

    def _create(self, name: str, given: list[Raw]) -> None:
        if not given:
            self.by_name.pop(name, None)
            return
        others = [deck for key, deck in self.by_name.items() if key != name]
        kept = [card for deck in others for card in deck.cards()]
        if len(others) >= MAX_DECKS or len(name) > MAX_NAME_LENGTH:
            message = _("A room may have %(decks)d decks, with names of %(length)d characters.")
            raise RefusalError(
                "deck_too_big", message % {"decks": MAX_DECKS, "length": MAX_NAME_LENGTH}
            )
        cards = [compact(bytes(card)).decode() for card in given[: MAX_CARDS + 1]]
        if len(kept + cards) > MAX_CARDS or len("".join(kept + cards).encode()) > MAX_BYTES:
            message = _("A room’s decks may hold %(cards)d cards and %(bytes)d bytes together.")
            raise RefusalError("deck_too_big", message % {"cards": MAX_CARDS, "bytes": MAX_BYTES})
        self.by_name[name] = Deck(cards)
        self.by_name[name].shuffle(self.rng)

    def delete_all(self) -> None:
        for name in list(self.by_name):
            del self.by_name[name]
            self._show(name, "create", None)

    def holders(self) -> set[str]:
        return {player for deck in self.by_name.values() for player in deck.hands}

    def set_aside(self, player: str) -> None:
        for name, deck in self.by_name.items():
            if player in deck.hands:
                deck.aside[player] = deck.hands.pop(player)
                self._show(name, "leave", player)

    def give_back(self, player: str) -> None:
        for name, deck in self.by_name.items():
            if player in deck.aside:
                deck.hands[player] = deck.aside.pop(player)
                self._show(name, "return", player, [player])

    def _show(
        self,
        name: str,
        action: str,
        player: str | None,
        holders: Iterable[str] = (),
        face_up: Iterable[Card] = (),
    ) -> None:
        """`holders` are those whose hands have changed."""
        view = None
        if (deck := self.by_name.get(name)) is not None:
            view = views.deck(deck)
            for holder in holders:
                self._announce(protocol.Hand(name, views.hand(deck, holder)), holder)
        self._announce(protocol.Deck(name, view, action, player, views.cards(face_up)), None)


def unknown_player() -> RefusalError:
    return RefusalError("unknown_player", _("That player is not in the room."))
