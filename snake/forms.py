from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.forms import RoomForm
from rooms.models import Player
from snake.options import Options

SIZES = {"small": (24, 24), "medium": (40, 30), "large": (64, 48), "huge": (100, 100)}
MAX_PLAYERS = {"small": 4, "medium": 10, "large": 25, "huge": 100}
FILL_TO = {"small": 3, "medium": 5, "large": 6, "huge": 6}
STEPS_MS = {"classic": 500, "relaxed": 220, "normal": 150, "fast": 100}
COUNTDOWN_SECONDS = 3
# The defaults and anything harder. More space or more time would make records too easy.
RANKED_SIZES = {SIZES["small"], SIZES["medium"]}
RANKED_STEPS_MS = {STEPS_MS["normal"], STEPS_MS["fast"]}


def is_standard(stored: dict[str, Any]) -> bool:
    options = Options.read(stored)
    return (options.width, options.height) in RANKED_SIZES and options.step_ms in RANKED_STEPS_MS


class SnakeForm(RoomForm):
    size = forms.ChoiceField(
        label=_("Board"),
        initial="medium",
        choices=[
            ("small", _("Small, for up to 4")),
            ("medium", _("Medium, for up to 10")),
            ("large", _("Large, for up to 25")),
            ("huge", _("Huge, for a crowd")),
        ],
    )
    speed = forms.ChoiceField(
        label=_("Speed"),
        initial="normal",
        help_text=_(
            "Scores count for the leaderboard in public rooms with a Small or Medium board, "
            "at Normal or Fast speed."
        ),
        choices=[
            ("classic", _("Classic, for bots")),
            ("relaxed", _("Relaxed")),
            ("normal", _("Normal")),
            ("fast", _("Fast")),
        ],
    )
    round_seconds = forms.TypedChoiceField(
        label=_("Rounds"),
        required=False,
        coerce=int,
        choices=[
            ("", _("None: endless play")),
            (60, _("1 minute, then a podium")),
            (180, _("3 minutes, then a podium")),
            (300, _("5 minutes, then a podium")),
        ],
    )
    computers = forms.BooleanField(
        label=_("Computer snakes while the room is quiet"), required=False, initial=True
    )
    walls = forms.BooleanField(label=_("Walls on the board"), required=False, initial=False)

    @classmethod
    def group_data(cls, player: Player, size: int) -> dict[str, Any]:
        board = next((name for name, most in MAX_PLAYERS.items() if size <= most), "huge")
        return super().group_data(player, size) | {"size": board, "computers": size == 1}

    def options(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        width, height = SIZES[chosen["size"]]
        seconds = settings.GROUP_GAME_SECONDS if self.group_size else chosen["round_seconds"]
        return Options(
            width,
            height,
            walls=chosen["walls"],
            step_ms=STEPS_MS[chosen["speed"]],
            countdown=COUNTDOWN_SECONDS,
            fill_to=FILL_TO[chosen["size"]] if chosen["computers"] else 0,
            round_seconds=seconds or 0,
        ).stored()


def suits_play_now(stored: dict[str, Any]) -> bool:
    """Ranked rooms at the default speed. Fast is too hard for a first game."""
    return is_standard(stored) and Options.read(stored).step_ms == STEPS_MS["normal"]
