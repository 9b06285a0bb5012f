"""Whom a moderator is about to act on, wherever they clicked."""

from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404

from rooms.addresses import address_group
from rooms.models import Player, Seat, Server
from rooms.moderation.models import Report
from rooms.moderation.sanctions import Subject, last_seat
from rooms.runtime.calls import ask_running
from rooms.runtime.moderator import RoomModerator


def find_subject(query: QueryDict) -> Subject:
    """From `report`, from `room` and `seat`, or from `player`."""

    def number(name: str) -> int:
        text = query.get(name, "")
        if not (text.isascii() and text.isdecimal() and len(text) <= 18):
            raise Http404
        return int(text)

    if "report" in query:
        report = get_object_or_404(Report.objects.exclude(seat=""), pk=number("report"))
        return Subject(
            report.name, report.player, report.address, report.server, report.seat, report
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
    return Subject(member.name, player, address, server, seat)


def last_address(player: Player) -> str:
    seat = last_seat(player)
    return seat.address if seat else ""


def people_at(address: str) -> int:
    """Those in a room from there now, and the players who lately were."""
    group = address_group(address)
    running = Server.objects.exclude(lease="").only("lease")
    seats = Seat.objects.exclude(address="").filter(address=group).values_list("player", "pk")
    people = {player_id or seat_id for player_id, seat_id in seats}
    for present in ask_running(running, RoomModerator.people_at, group).values():
        people |= present
    return len(people)
