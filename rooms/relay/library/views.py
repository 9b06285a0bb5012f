"""What library clients are shown of a room. Secrets are filtered here, and nowhere else.

A `viewer` is a seat's id, or None for a watcher and for what goes to everybody.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Raw

from rooms.relay.library import options, protocol
from rooms.relay.library.deck import Card, Deck
from rooms.relay.library.dice import Dice
from rooms.relay.library.sessions import Session
from rooms.relay.rules import EMPTY
from rooms.runtime.config import RoomConfig
from rooms.runtime.members import Member
from rooms.runtime.room import Room


def room(config: RoomConfig, watchers: int) -> protocol.RoomView:
    return protocol.RoomView(
        id=config.uid,
        code=config.invite_code,
        name=config.name,
        game=config.game_name,
        version=config.game_version,
        limit=config.limit,
        locked=config.locked,
        host_only=bool(config.options.get(options.HOST_ONLY)),
        watchers=watchers,
    )


def player(room: Room[Any], member: Member, *, plain: bool) -> protocol.PlayerView:
    return protocol.PlayerView(
        id=member.id,
        name=member.name,
        colour=member.colour,
        connected=member.connection is not None,
        owner=room.is_owner(member.player_id) and options.QUICK not in room.config.options,
        plain=plain,
    )


def private_state(sessions: Mapping[str, Session], viewer: str | None) -> Raw:
    return Raw(sessions[viewer].private.text if viewer else EMPTY)


def cards(shown: Iterable[Card]) -> list[Raw]:
    return [Raw(card) for card in shown]


def hand(deck: Deck, viewer: str | None) -> list[Raw]:
    return cards(deck.hands.get(viewer or "", ()))


def deck(deck: Deck) -> protocol.DeckView:
    return protocol.DeckView(
        remaining=len(deck.pile),
        discarded=len(deck.discards) + sum(map(len, deck.aside.values())),
        hands={holder: len(held) for holder, held in deck.hands.items()},
        table=[protocol.TableCard(Raw(card), by) for card, by in deck.table],
    )


def dice(dice: Dice, roller: str, viewer: str | None) -> protocol.DiceView:
    values = dice.values if viewer == roller or not dice.secret else None
    return protocol.DiceView(values, dice.sides, len(dice.values), dice.secret, dice.number)


def all_dice(sessions: Mapping[str, Session], viewer: str | None) -> dict[str, protocol.DiceView]:
    return {key: dice(each.dice, key, viewer) for key, each in sessions.items() if each.dice}
