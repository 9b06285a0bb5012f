"""The games that this site offers. A built-in one registers itself from its AppConfig."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django_stubs_ext import StrOrPromise

# No vowels, so a code spells no word, and nothing that looks like a digit.
LETTERS = "BCDFGHJKMNPQRSTVWXZ"


class PlayerRange(NamedTuple):
    """How many can play in one room."""

    min: int
    max: int


@dataclass(frozen=True, kw_only=True)
class GameKind:
    """A game's picture is `<slug>/picture.svg` and its page `<slug>/room.html`."""

    slug: str
    title: StrOrPromise
    blurb: StrOrPromise
    # Subclasses of `Room` and `RoomForm`, whose modules import this one.
    room: type[Any]
    form: type[Any]
    keep_empty: timedelta
    players: PlayerRange | None = None
    # Whether its room calls `save_result` when a match ends.
    reports_results: bool = False
    # The name of the URL of a view that gives nothing away, for a big screen that players can see.
    # It takes the room's id.
    screen_page: str = ""
    code_alphabet: str = LETTERS
    # Without one, its rooms are made from some other page.
    has_card: bool = True
    # Staff added it, and players' browsers run its rules. So its scores are only reported.
    is_catalogued: bool = False
    # In place of `<slug>/picture.svg`.
    own_picture_url: StrOrPromise = ""
    create_template: str = "rooms/create.html"
    # Takes a request, a room and the context of its page, in place of rendering `room.html`.
    room_page: Callable[[HttpRequest, Any, dict[str, Any]], HttpResponse] | None = None
    # The name of the URL where a new room's creator goes. It takes the room's id.
    creator_page: str = "room"
    # The same for a moderator who watches.
    watch_page: str = "room"
    # Whether all who have had a seat in a room find it among their own, as its creator does.
    is_collaborative: bool = False
    # Whether a public room with these options counts for the leaderboard. None: it has none.
    ranks: Callable[[dict[str, Any]], bool] | None = lambda options: True
    # Rooms that serve the game but are not played in, such as a queue, by the option "service".
    services: Mapping[str, type[Any]] = field(default_factory=dict)
    # Whether "Play now" may send somebody to a public room with these options. The form's
    # defaults must pass, since they make a room when none is open. None: there is no such button.
    play_now: Callable[[dict[str, Any]], bool] | None = None
    # Or the name of a URL where the game offers its own ways to start.
    start_page: str = ""
    # More links on its card in the lobby: by the name of a URL, their text.
    links: Mapping[str, StrOrPromise] = field(default_factory=dict)
    # The names that it gives to rooms. They are stored in English, and shown translated.
    room_names: Sequence[str] = ()
    # Whoever may enter a room may watch it instead, and does so when it is full.
    open_to_watchers: bool = False
    # False where watchers are screens, such as a projector, that a locked room still needs.
    locks_out_watchers: bool = True
    # Takes a request and a code that the game has reserved. Returns where that code leads
    # between its rooms, or None for the room that has it.
    between_rooms: Callable[[HttpRequest, str], HttpResponse | None] = lambda request, code: None
    urlpatterns: Sequence[Any] = ()
    websocket_urlpatterns: Sequence[Any] = ()
    # Tried after every game's own, since protocols share the prefix /api.
    fallback_urlpatterns: Sequence[Any] = ()

    def room_for(self, options: dict[str, Any]) -> type[Any]:
        return self.services.get(options.get("service", ""), self.room)

    @property
    def picture_url(self) -> str:
        return str(self.own_picture_url) or static(f"{self.slug}/picture.svg")

    @property
    def suits_groups(self) -> bool:
        return self.players is not None and self.reports_results

    @property
    def has_leaderboard(self) -> bool:
        return self.ranks is not None

    @property
    def has_play_now(self) -> bool:
        return self.play_now is not None


_built_in: dict[str, GameKind] = {}
# Replaced whole, since other threads read it.
_games: dict[str, GameKind] = {}


def register(game: GameKind) -> None:
    _built_in[game.slug] = _games[game.slug] = game


def set_catalogued(games: Sequence[GameKind]) -> None:
    """This worker's copy of the catalogue, which is listed after the built-in games."""
    global _games
    _games = _built_in | {game.slug: game for game in games if game.slug not in _built_in}


def built_in_games() -> list[GameKind]:
    return list(_built_in.values())


def all_games() -> list[GameKind]:
    return list(_games.values())


def find_game(slug: str) -> GameKind | None:
    return _games.get(slug)


def get_game(slug: str) -> GameKind:
    return _games[slug]
