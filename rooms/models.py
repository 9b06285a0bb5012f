from __future__ import annotations

from datetime import datetime
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rooms.avatars import default_avatar
from rooms.games import GameKind, all_games, find_game, get_game
from rooms.languages import DELETED_ROOM_NAME, OPEN_ROOM_NAME, translate_name
from rooms.names import is_generated_name
from rooms.search import search_key, search_terms


class Game(models.Model):
    """A built-in game, one that staff added, or a name and version that relay clients brought."""

    kind = models.SlugField(_("protocol"))
    name = models.CharField(_("name"), max_length=100)
    version = models.CharField(_("version"), max_length=50, blank=True)
    built_in = models.BooleanField(_("built in"), default=False)
    # Then `kind` is its slug. `rooms.catalogue` has its files.
    catalogued = models.BooleanField(_("added by staff"), default=False, db_default=False)
    featured = models.BooleanField(
        _("featured"),
        default=False,
        help_text=_("A featured game is a filter in the lobby, and stays after its last room."),
    )
    enabled = models.BooleanField(
        _("switched on"),
        default=True,
        db_default=True,
        help_text=_("Switching a game off sends its players out. Its rooms are kept."),
    )
    shown = models.BooleanField(
        _("shown"),
        default=True,
        db_default=True,
        help_text=_("A hidden game has no card, and parties do not offer it. Its rooms play on."),
    )
    position = models.PositiveSmallIntegerField(
        _("position"),
        null=True,
        blank=True,
        help_text=_("The lowest number is first in the lobby. Games without one come last."),
    )

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "name", "version"], condition=Q(built_in=False), name="one_entry"
            ),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(built_in=True), name="one_built_in_entry"
            ),
            models.UniqueConstraint(
                fields=["kind"], condition=Q(catalogued=True), name="one_catalogued_entry"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def title(self) -> str:
        """In the reader's language, for a built-in game."""
        kind = find_game(self.kind) if self.built_in else None
        return str(kind.title if kind else self)

    @property
    def is_from_clients(self) -> bool:
        return not self.built_in and not self.catalogued


class Player(models.Model):
    """Somebody who plays: an account, or a guest, whose cookie holds the uid."""

    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        editable=False,
        verbose_name=_("account"),
    )
    name = models.TextField(_("name"))
    chosen_avatar = models.CharField(
        max_length=20, blank=True, default="", db_default="", editable=False
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    # Of a guest, to within a day.
    played_at = models.DateTimeField(default=timezone.now, db_default=Now(), editable=False)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name

    @property
    def avatar(self) -> str:
        return self.chosen_avatar or default_avatar(self.uid.hex)

    @property
    def has_chosen_name(self) -> bool:
        return not is_generated_name(self.name, self.uid.hex)


class ServerQuerySet(models.QuerySet["Server"]):
    def unended(self, now: datetime) -> ServerQuerySet:
        return self.filter(~Q(lease="") | Q(expires_at__gt=now), ended_at=None)

    def live(self) -> ServerQuerySet:
        """Those that have not ended, of the games that the site has."""
        slugs = [game.slug for game in all_games()]
        return self.unended(timezone.now()).filter(game__kind__in=slugs)

    def with_game(self) -> ServerQuerySet:
        """And without the saved state, which can be large."""
        return self.select_related("game").defer("state", "request_ids")

    def listed(self) -> ServerQuerySet:
        return self.live().exclude(visibility=Server.Visibility.UNLISTED)

    def matching(self, query: str) -> ServerQuerySet:
        return self.filter(*(Q(search_key__contains=term) for term in search_terms(query)))


class Server(models.Model):
    """The stored record of one room."""

    class Visibility(models.TextChoices):
        PUBLIC = "public", _("Public")
        UNLISTED = "unlisted", _("Unlisted")
        PASSWORD = "password", _("Password")

    class Stage(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"

    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    code = models.CharField(_("code"), max_length=6, unique=True, editable=False)
    game = models.ForeignKey(Game, models.PROTECT, related_name="servers", verbose_name=_("game"))
    name = models.CharField(_("name"), max_length=500)
    name_is_unique = models.BooleanField(default=False, editable=False)
    description = models.CharField(_("description"), max_length=500, blank=True)
    # Of the name, the description and the game. `save` keeps it up to date.
    search_key = models.TextField(default="", db_default="", editable=False)
    limit = models.PositiveIntegerField(_("limit"), default=0, help_text=_("0 means none."))
    visibility = models.CharField(
        _("visibility"), max_length=8, choices=Visibility, default=Visibility.PUBLIC
    )
    password = models.CharField(max_length=128, blank=True, editable=False)
    locked = models.BooleanField(
        _("locked"), default=False, help_text=_("Nobody new can join a locked room.")
    )
    owner = models.ForeignKey(
        Player,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="rooms",
        verbose_name=_("owner"),
    )
    # The party that opened this room for one game. A party is a room too.
    party = models.ForeignKey(
        "self", models.SET_NULL, null=True, editable=False, related_name="game_rooms"
    )
    made_by_api = models.BooleanField(_("made by a client"), default=False)
    options = models.JSONField(_("options"), default=dict, blank=True)
    # How many are expected, if the room was opened for a known group to play once.
    group_size = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    keep_empty = models.DurationField(_("kept while empty for"))
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    ended_at = models.DateTimeField(_("ended"), null=True, editable=False)

    # Once the row exists, only the running room writes these.
    # While it runs, and after a crash, the state goes on in `StateChange` rows.
    state = models.TextField(blank=True, editable=False)
    state_version = models.PositiveSmallIntegerField(editable=False)
    # Of a group's match. Other rooms do not use it.
    stage = models.CharField(
        max_length=8, choices=Stage, default=Stage.WAITING, db_default="waiting", editable=False
    )
    # Of the pages' latest requests, so that one that is sent again after a restart is not repeated.
    request_ids = models.TextField(blank=True, editable=False)
    lease = models.CharField(max_length=32, blank=True, editable=False)  # Empty while it sleeps.
    fence = models.BigIntegerField(default=0, editable=False)
    member_count = models.PositiveIntegerField(_("members"), default=0, editable=False)
    expires_at = models.DateTimeField(_("ends if empty"), editable=False)

    objects = ServerQuerySet.as_manager()

    class Meta:
        verbose_name = _("room")
        verbose_name_plural = _("rooms")
        constraints = [
            models.UniqueConstraint(
                fields=["game", "name"],
                condition=Q(name_is_unique=True, ended_at=None),
                name="one_room_a_name",
            )
        ]
        indexes = [
            models.Index(fields=["-member_count", "-id"], condition=Q(ended_at=None), name="lobby"),
            models.Index(fields=["lease"], condition=~Q(lease=""), name="running"),
            models.Index(fields=["id", "fence", "lease"], name="fences"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        fields = kwargs.get("update_fields")
        if fields is None or not {"name", "description"}.isdisjoint(fields):
            self.search_key = search_key(self.name, self.description, self.game.name)
            kwargs["update_fields"] = fields and [*fields, "search_key"]
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.pk])

    @property
    def title(self) -> str:
        """In the reader's language, if the site chose the name."""
        # A party's games have its name.
        kind = get_game("party") if self.party_id else self.kind
        texts = [*kind.room_names, DELETED_ROOM_NAME]
        if not self.owner_id and not self.made_by_api:
            texts.append(OPEN_ROOM_NAME)
        return translate_name(self.name, texts)

    @property
    def invite_code(self) -> str:
        """The code that people are shown. A party has one for all its games."""
        return self.party.code if self.party else self.code

    @property
    def kind(self) -> GameKind:
        return get_game(self.game.kind)

    @property
    def game_version(self) -> str:
        """A catalogued game's room keeps the version that it began with."""
        return str(self.options["version"] if self.game.catalogued else self.game.version)


class StateChange(models.Model):
    """What one commit changed in a room's state, since `Server.state` was written."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    text = models.TextField()

    def __str__(self) -> str:
        return f"A change in room {self.server_id}"


class ReservedCode(models.Model):
    """A code that no new room draws. Its game passes it from one room to the next."""

    code = models.CharField(max_length=6, primary_key=True)
    kind = models.SlugField(db_index=False)
    # From then on it rests, as the code of an ended room does.
    released_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.code


class Admission(models.Model):
    """A player was let into a room, so it no longer asks them for its code or password."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="admissions")
    player = models.ForeignKey(Player, models.CASCADE, related_name="admissions")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "player"], name="admitted_once")]

    def __str__(self) -> str:
        return f"{self.player} in {self.server}"


class Role(models.TextChoices):
    """Only a player counts toward a room's limit. Nobody in the room sees a moderator."""

    PLAYER = "player"
    WATCHER = "watcher"
    HOST = "host"
    MODERATOR = "moderator"


def new_id() -> str:
    return str(uuid4())


class Seat(models.Model):
    """Somebody's place in a room, and the key that resumes it. `rooms.seats` changes these rows."""

    id = models.CharField(max_length=36, primary_key=True, default=new_id)
    server = models.ForeignKey(Server, models.CASCADE, related_name="seats", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="seats")
    role = models.CharField(max_length=9, choices=Role, default=Role.PLAYER)
    # Empty once its player has deleted their data.
    name = models.TextField(blank=True)
    # Typed for this seat. Without one, the seat follows its player's name.
    own_name = models.TextField(blank=True)
    colour = models.PositiveIntegerField(default=0)
    key_hash = models.CharField(max_length=64, blank=True)
    key_revoked = models.BooleanField(default=False)
    # Its member is in the room, connected or not. Otherwise its player may take it again.
    held = models.BooleanField(default=False)
    # For good. The row stays, since the room's history may refer to it.
    removed = models.BooleanField(default=False)
    # From outside its room, which has yet to read it.
    changed = models.BooleanField(default=False)
    # When it was last taken, and from where. The address is for moderators, and only for a while.
    joined_at = models.DateTimeField(null=True)
    address = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["server", "key_hash"], name="seat_key"),
            models.Index(fields=["server"], condition=Q(changed=True), name="changed_seats"),
            models.Index(fields=["address"], condition=~Q(address=""), name="seat_address"),
        ]

    def __str__(self) -> str:
        return self.name


class Score(models.Model):
    """A result. It outlives its room."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="scores", verbose_name=_("game"))
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="scores", db_index=False, verbose_name=_("player")
    )
    server = models.ForeignKey(
        Server, models.SET_NULL, null=True, blank=True, verbose_name=_("room")
    )
    points = models.BigIntegerField(_("points"), db_index=True)
    ranked = models.BooleanField(
        _("ranked"),
        default=False,
        db_default=False,
        help_text=_("Scored in a public room on the game’s standard settings."),
    )
    voided = models.BooleanField(
        _("voided"),
        default=False,
        db_default=False,
        help_text=_("A voided score counts for no leaderboard and no personal best."),
    )
    void_reason = models.CharField(
        _("reason for voiding"),
        max_length=200,
        blank=True,
        db_default="",
        default="",
        help_text=_("The player reads this."),
    )
    created_at = models.DateTimeField(
        _("scored"), default=timezone.now, editable=False, db_index=True
    )

    class Meta:
        verbose_name = _("score")
        verbose_name_plural = _("scores")
        indexes = [
            models.Index(fields=["player", "game", "created_at"], name="history"),
            models.Index(fields=["id"], condition=Q(voided=True), name="voided_scores"),
        ]

    def __str__(self) -> str:
        return f"{self.player}: {self.points}"


class Best(models.Model):
    """An entry of a leaderboard. rooms/scores/bests.py derives these from the scores.

    An entry from an earlier day or week stays until its player scores again; boards skip it.
    """

    class Period(models.TextChoices):
        TODAY = "today", _("Today")
        WEEK = "week", _("This week")
        ALL = "all", _("All time")

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="bests", db_index=False)
    period = models.CharField(max_length=5, choices=Period)
    points = models.BigIntegerField()
    scored_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "game", "period"], name="one_line_a_board")
        ]
        indexes = [models.Index(fields=["game", "period", "-points", "scored_at"], name="board")]

    def __str__(self) -> str:
        return f"{self.player}: {self.points}"


class Lease(models.Model):
    """A worker's right to run the rooms that name it, for as long as it keeps renewing."""

    id = models.CharField(max_length=32, primary_key=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.id


class RateLimit(models.Model):
    """One token bucket, stored as the moment when it will be full again."""

    key = models.CharField(max_length=64, primary_key=True)
    full_at = models.FloatField(db_index=True)

    def __str__(self) -> str:
        return self.key


class Submission(models.Model):
    """A form that was sent lately. rooms/views/submissions.py answers its repeats from this."""

    key = models.CharField(max_length=64, unique=True)
    # Encrypted. Empty while the first request is being handled.
    reply = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
