"""This worker's copy of what is in force. Reading it touches no database."""

from collections import defaultdict
from collections.abc import Iterable
from threading import Lock

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone

from rooms.addresses import address_group
from rooms.cluster.bus import bus
from rooms.cluster.events import PolicyChanged
from rooms.cluster.load import load_monitor
from rooms.exceptions import RefusalError
from rooms.games import GameKind, all_games
from rooms.models import Game
from rooms.moderation.models import (
    KEEP_OUT,
    Announcement,
    BlockedWord,
    Sanction,
    SiteSettings,
    not_expired,
)
from rooms.moderation.words import WordList

Kind = Sanction.Kind

# For apps that keep a copy of their own, which `policy_changed` renews too.
policy_reloading = Signal()


class Policy:
    def __init__(self) -> None:
        self.revision = -1
        self.allow_new_rooms = True
        self.kinds_off: set[str] = set()
        self.games_off: set[int] = set()
        self.kinds_hidden: set[str] = set()
        self.positions: dict[str, int] = {}
        self._sanctions: dict[tuple[object, ...], list[Sanction]] = {}
        self._words = WordList([])
        self._announcements: list[Announcement] = []
        self._reloading = Lock()

    def reload(self) -> None:
        """Costs one query if nothing has changed."""
        with self._reloading:
            site = SiteSettings.objects.first() or SiteSettings()
            if site.revision == self.revision:
                return
            off = list(Game.objects.filter(enabled=False))
            in_force = Sanction.objects.filter(not_expired(), undone=False)
            self._sanctions = index(in_force.prefetch_related("guests").order_by("-pk"))
            self._words = WordList(BlockedWord.objects.values_list("word", flat=True))
            self._announcements = list(Announcement.objects.filter(not_expired()).order_by("pk"))
            cards = list(Game.objects.exclude(built_in=False, catalogued=False))
            self.kinds_hidden = {game.kind for game in cards if not game.shown}
            self.positions = {
                each.kind: each.position for each in cards if each.position is not None
            }
            self.kinds_off = {game.kind for game in off if not game.is_from_clients}
            self.games_off = {game.pk for game in off}
            self.allow_new_rooms = site.allow_new_rooms
            policy_reloading.send(None)
            self.revision = site.revision

    @property
    def has_sanctions(self) -> bool:
        return bool(self._sanctions)

    def find_mute(self, player_id: int | None, seat: str = "") -> Sanction | None:
        return self._on_member(Kind.MUTE, player_id, seat)

    def find_rename(self, player_id: int | None, seat: str = "") -> Sanction | None:
        return self._on_member(Kind.RENAME, player_id, seat)

    def find_ban(self, player_id: int | None, address: str, seat: str = "") -> Sanction | None:
        if not self._sanctions:
            return None
        ban = self._on_member(Kind.BAN, player_id, seat)
        return ban or self._find(Kind.ADDRESS_BAN, address_group(address))

    def check_mute(self, player_id: int | None, seat: str) -> None:
        if self._sanctions and (mute := self.find_mute(player_id, seat)):
            raise RefusalError("muted", **mute.params)

    def check_ban(self, player_id: int | None, address: str, seat: str = "") -> None:
        if ban := self.find_ban(player_id, address, seat):
            raise RefusalError("banned", **ban.params)

    def check_newcomer(self, server_id: int, player_id: int | None, address: str) -> None:
        """For somebody who wants a new seat."""
        if not self._sanctions:
            return
        for ban in self._sanctions.get((Kind.BAN, "room", server_id, address_group(address)), ()):
            is_unknown = player_id is None or player_id > ban.newest_player_id
            if is_unknown and ban.in_force and timezone.now() < ban.created_at + KEEP_OUT:
                raise RefusalError("banned", cause="neighbour_banned")

    def is_off(self, kind: str, game_id: int | None = None) -> bool:
        return kind in self.kinds_off or game_id in self.games_off

    def games_on(self) -> list[GameKind]:
        return [game for game in all_games() if not self.is_off(game.slug)]

    def check_game(self, kind: str, game_id: int | None = None) -> None:
        if self.is_off(kind, game_id):
            raise RefusalError("game_off")

    def check_new_room(self) -> None:
        if not self.allow_new_rooms:
            raise RefusalError("no_new_rooms")
        load_monitor.check_newcomer()

    def check_words(self, *texts: str) -> None:
        if any(map(self._words.occurs_in, texts)):
            raise RefusalError("blocked_word")

    def announcements(self, server_id: int | None = None) -> list[Announcement]:
        """The whole site's, and those of one room."""
        return [
            each
            for each in self._announcements
            if each.server_id in (None, server_id) and each.expires_at > timezone.now()
        ]

    def announcement_texts(self, server_id: int | None = None) -> list[str]:
        return [each.text for each in self.announcements(server_id)]

    def _on_member(self, kind: Kind, player_id: int | None, seat: str) -> Sanction | None:
        return self._find(kind, "player", player_id) or self._find(kind, "seat", seat)

    def _find(self, *key: object) -> Sanction | None:
        return next((each for each in self._sanctions.get(key, ()) if each.in_force), None)


def index(sanctions: Iterable[Sanction]) -> dict[tuple[object, ...], list[Sanction]]:
    found = defaultdict(list)
    for sanction in sanctions:
        keys: list[tuple[object, ...]] = [("player", each.pk) for each in sanction.guests.all()]
        if sanction.kind == Kind.ADDRESS_BAN:
            keys += [(sanction.address,)] if sanction.address else []
        elif sanction.player_id:
            keys += [("player", sanction.player_id)]
        elif sanction.seat:
            keys += [("seat", sanction.seat)]
        if sanction.kind == Kind.BAN and sanction.server_id and sanction.address:
            keys += [("room", sanction.server_id, sanction.address)]
        for key in keys:
            found[sanction.kind, *key].append(sanction)
    return dict(found)


policy = Policy()


def policy_changed() -> None:
    """Call with any write that `Policy.reload` would read."""
    SiteSettings.objects.update(revision=F("revision") + 1)
    transaction.on_commit(policy.reload)
    bus.publish(PolicyChanged())
