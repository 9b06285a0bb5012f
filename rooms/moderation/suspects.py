"""Whom a moderator is about to act on, wherever they clicked."""

from dataclasses import dataclass

from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404

from rooms.addresses import address_group
from rooms.models import Admission, Player, Server
from rooms.moderation.models import Report
from rooms.runtime.calls import ask_running
from rooms.runtime.room import Room


@dataclass(frozen=True)
class Suspect:
    name: str
    player: Player | None
    address: str
    server: Server | None = None
    seat: str = ""
    report: Report | None = None


def find_suspect(query: QueryDict) -> Suspect:
    """From `report`, from `room` and `seat`, or from `player`."""

    def number(name: str) -> int:
        text = query.get(name, "")
        if not (text.isascii() and text.isdecimal() and len(text) <= 18):
            raise Http404
        return int(text)

    if "report" in query:
        report = get_object_or_404(Report.objects.exclude(seat=""), pk=number("report"))
        return Suspect(
            report.name, report.player, report.address, report.server, report.seat, report
        )
    if "player" in query:
        player = get_object_or_404(Player, pk=number("player"))
        return Suspect(player.name, player, last_address(player))
    return in_room(get_object_or_404(Server, pk=number("room")), query.get("seat", ""))


def in_room(server: Server, seat: str) -> Suspect:
    dossier = ask_running([server], Room.dossier).get(server.pk)
    person = dossier and dossier.find(seat)
    if not person:
        raise Http404("Nobody has that seat any more.")
    player = Player.objects.filter(pk=person.player_id or 0).first()
    address = person.address or (last_address(player) if player else "")
    return Suspect(person.name, player, address, server, seat)


def last_admission(player: Player) -> Admission | None:
    return player.admissions.exclude(address="").order_by("-seen_at").first()


def last_address(player: Player) -> str:
    latest = last_admission(player)
    return latest.address if latest else ""


def people_at(address: str) -> int:
    """Those in a room from there now, and the players who lately were."""
    group = address_group(address)
    running = Server.objects.exclude(lease="").only("lease")
    people: set[int | str] = set(
        Admission.objects.exclude(address="").filter(address=group).values_list("player", flat=True)
    )
    for present in ask_running(running, Room.people_at, group).values():
        people |= present
    return len(people)
