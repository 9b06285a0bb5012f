"""Whom a moderator is about to act on, wherever they clicked."""

from django.db.models import Q, QuerySet
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from rooms.addresses import address_group
from rooms.models import Player, Seat, Server
from rooms.moderation.models import Report, Sanction, not_expired
from rooms.moderation.sanctions import Subject, last_seat, seats_in_reach
from rooms.runtime.calls import ask_running
from rooms.runtime.moderator import RoomModerator

Kind = Sanction.Kind


def find_subject(query: QueryDict) -> Subject:
    """From `report`, from `room` and `seat`, or from `player`."""

    def number(name: str) -> int:
        text = query.get(name, "")
        if not (text.isascii() and text.isdecimal() and len(text) <= 18):
            raise Http404
        return int(text)

    if "report" in query:
        report = get_object_or_404(Report.objects.exclude(seat=""), pk=number("report"))
        is_host = report.evidence.get("is_host", False)
        return Subject(
            report.name, report.player, report.address, report.server, report.seat, report, is_host
        )
    if "player" in query:
        player = get_object_or_404(Player, pk=number("player"))
        return Subject(player.name, player, last_address(player))
    return in_room(get_object_or_404(Server, pk=number("room")), query.get("seat", ""))


def in_room(server: Server, seat: str) -> Subject:
    evidence = ask_running([server], RoomModerator.evidence).get(server.pk)
    member = evidence and evidence.find(seat)
    if not member:
        raise Http404("Nobody has that seat any more.")
    player = Player.objects.filter(pk=member.player_id or 0).first()
    address = member.address or (last_address(player) if player else "")
    return Subject(member.name, player, address, server, seat, is_host=member.is_host)


def last_address(player: Player) -> str:
    seat = last_seat(player)
    return seat.address if seat else ""


def why_no_effect(kind: Kind, subject: Subject) -> str:
    """Empty if the sanction would have one."""
    if kind == Kind.ADDRESS_BAN:
        return (
            "" if subject.address else _("This player’s address is not known, or no longer kept.")
        )
    if (subject.player and kind != Kind.KICK) or is_in_room(subject):
        return ""
    if subject.is_host and kind in (Kind.MUTE, Kind.BAN):
        return ""
    if kind == Kind.KICK and subject.server:
        return _("They are no longer in that room, so there is nobody to kick.")
    if kind == Kind.KICK:
        return _("They are in no room, so there is nobody to kick.")
    if kind == Kind.BAN and subject.address and subject.server and not subject.server.ended_at:
        return ""  # It still keeps their address out of the room.
    return _("They have left, and the site cannot recognise them if they return.")


def is_in_room(subject: Subject) -> bool:
    """In the subject's room, or in any if it names none."""
    player_id, server = subject.player.pk if subject.player else None, subject.server
    theirs = seats_in_reach(player_id, subject.seat, server.pk if server else None)
    if theirs.filter(held=True, removed=False).exists():
        return True
    rooms = [server] if server else Server.objects.exclude(lease="").only("lease")
    return any(ask_running(rooms, RoomModerator.is_present, player_id, subject.seat).values())


def in_force_on(kind: str, player: Player | None, seat: str, address: str) -> QuerySet[Sanction]:
    if kind == Kind.ADDRESS_BAN:
        theirs = Q(address=address)
    else:
        theirs = Q(player=player) | Q(guests=player) if player else Q(seat=seat, player=None)
    return Sanction.objects.filter(theirs, not_expired(), kind=kind, undone=False).distinct()


def people_at(address: str) -> int:
    """Those in a room from there now, and the players who lately were."""
    group = address_group(address)
    running = Server.objects.exclude(lease="").only("lease")
    seats = Seat.objects.exclude(address="").filter(address=group).values_list("player", "pk")
    people = {player_id or seat_id for player_id, seat_id in seats}
    for present in ask_running(running, RoomModerator.people_at, group).values():
        people |= present
    return len(people)
