"""How people get a seat or a key. Views `ask` these of the room, and pass only digests."""

from uuid import uuid4

from django.utils.translation import gettext as _

from buzzar.keys import Claim, Seat
from buzzar.refusals import refusal
from buzzar.room import BuzzarRoom
from rooms import refusals
from rooms.moderation.policy import policy
from rooms.runtime.closing import Close
from rooms.runtime.members import Member, Visitor
from rooms.runtime.strain import strain

MOVE_SECONDS = 600


def honours(room: BuzzarRoom, claim: Claim) -> bool:
    return room.keyring.honours(claim)


def join(room: BuzzarRoom, visitor: Visitor, key: str, *, locked: bool) -> str:
    """The id of a new seat under the visitor's name, or of the seat that their player has.

    `locked` is from the room's row, which a host's command changes before the room's record.
    """
    if user_id := _seat_of(room, visitor.player_id):
        room.keyring.seats[user_id].key = key
        room.dismiss_stale_keys(Close.REPLACED)
        room.changed()
        return user_id
    policy.check_newcomer(room.record.id, visitor.player_id, visitor.address)
    if locked:
        raise refusals.locked()
    if room.is_full:
        raise refusal("room_full")
    strain.check_newcomer()
    alias = policy.imposed_name(visitor.player_id) or room.free_alias(visitor.name)
    member = Member(str(uuid4()), alias, visitor.player_id)
    member.address = visitor.address
    room.keyring.seats[member.id] = Seat(key, visitor.player_id, room.time())
    room.add_member(member)
    return member.id


def is_seated(room: BuzzarRoom, player_id: int) -> bool:
    return _seat_of(room, player_id) is not None


def add_host_key(room: BuzzarRoom, key: str, *, alone: bool) -> None:
    if alone:
        room.keyring.host_keys.clear()
        room.dismiss_stale_keys(Close.REPLACED, _("This host link has been replaced."))
    room.keyring.add_host_key(key)
    room.save()


def offer_move(room: BuzzarRoom, user_id: str, code: str) -> None:
    if user_id not in room.keyring.seats:
        raise refusal("unknown_user")
    seat = room.keyring.seats[user_id]
    seat.move_code, seat.move_until = code, room.time() + MOVE_SECONDS
    room.save()


def move(room: BuzzarRoom, code: str, player_id: int) -> bool:
    """Gives the code's seat to this player, whose page then asks for a key as after any loss."""
    seats = room.keyring.seats
    offered = (each for each, seat in seats.items() if seat.move_code == code)
    user_id = next(offered, None)
    if user_id is None or seats[user_id].move_until < room.time():
        return False
    if former := _seat_of(room, player_id):
        _hand_over(room, former, None)
    _hand_over(room, user_id, player_id)
    room.dismiss_stale_keys(Close.REPLACED)
    room.changed()
    return True


def _hand_over(room: BuzzarRoom, user_id: str, player_id: int | None) -> None:
    seat = room.keyring.seats[user_id]
    seat.key = seat.move_code = ""
    room.members[user_id].player_id = player_id


def _seat_of(room: BuzzarRoom, player_id: int | None) -> str | None:
    if player_id is None:
        return None
    return next((each.id for each in room.members.values() if each.player_id == player_id), None)
