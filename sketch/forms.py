from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.forms import LimitField, RoomForm, refusal_as_form_error
from rooms.models import Player
from rooms.moderation.policy import policy
from rooms.names import split_list
from sketch.options import DRAWING_SECONDS, ROUNDS, Options
from sketch.rules.deck import CHOICES
from sketch.rules.game import MAX_PLAYERS, MIN_PLAYERS
from sketch.rules.words import keys_of

MAX_ROUNDS = 10
TYPICAL_TURN_SECONDS = 45
MAX_WORDS = 500
MAX_WORD_LENGTH = 30


class SketchForm(RoomForm):
    group_fields = ("rounds", "drawing_seconds")

    limit = LimitField(MAX_PLAYERS, min_value=MIN_PLAYERS)
    rounds = forms.TypedChoiceField(
        label=_("Rounds"),
        help_text=_("Everybody draws once in each round."),
        coerce=int,
        required=False,
        initial=ROUNDS,
        choices=[(rounds, rounds) for rounds in range(1, MAX_ROUNDS + 1)],
    )
    drawing_seconds = forms.TypedChoiceField(
        label=_("Seconds to draw"),
        help_text=_(
            "Scores count for the leaderboard in public rooms with at least 3 rounds, "
            "at most 75 seconds and no words of your own."
        ),
        coerce=int,
        required=False,
        initial=DRAWING_SECONDS,
        choices=[(seconds, seconds) for seconds in (30, 45, 60, DRAWING_SECONDS, 90, 120, 180)],
    )
    words = forms.CharField(
        label=_("Your own words"),
        help_text=_("Separate them with commas or new lines. They are not translated."),
        required=False,
        max_length=MAX_WORDS * (MAX_WORD_LENGTH + 2),
        widget=forms.Textarea({"rows": 3}),
    )
    only_own_words = forms.BooleanField(label=_("Use only my words"), required=False)
    for_everybody = forms.BooleanField(required=False, widget=forms.HiddenInput)

    @classmethod
    def play_now_data(cls, player: Player) -> dict[str, Any]:
        return super().play_now_data(player) | {"for_everybody": True}

    @classmethod
    def group_data(cls, player: Player, size: int) -> dict[str, Any]:
        rounds = settings.GROUP_GAME_SECONDS // (size * TYPICAL_TURN_SECONDS)
        rounds, seconds = min(max(rounds, 1), MAX_ROUNDS), 60 if size <= 8 else 45
        return super().group_data(player, size) | {"rounds": rounds, "drawing_seconds": seconds}

    @refusal_as_form_error()
    def clean_words(self) -> tuple[str, ...]:
        """Without repeats."""
        typed = split_list(self.cleaned_data["words"])
        if len(typed) > MAX_WORDS:
            raise forms.ValidationError(_("Use at most %(max)s words."), params={"max": MAX_WORDS})
        words: dict[frozenset[str], str] = {}
        for word in typed:
            if len(word) > MAX_WORD_LENGTH:
                message = _("“%(word)s…” has more than %(max)s characters. Is a comma missing?")
                params = {"word": word[:MAX_WORD_LENGTH], "max": MAX_WORD_LENGTH}
                raise forms.ValidationError(message, params=params)
            if not (keys := keys_of(word)):
                message = _("“%(word)s” has no letter or digit, so nobody could type it.")
                raise forms.ValidationError(message, params={"word": word})
            words.setdefault(keys, word)
        policy.check_words(*words.values())
        return tuple(words.values())

    def clean(self) -> None:
        super().clean()
        words = self.cleaned_data.get("words")
        if self.cleaned_data.get("only_own_words") and words is not None and len(words) < CHOICES:
            self.add_error("words", _("Write at least 3 different words, or use ours as well."))

    def options(self) -> dict[str, Any]:
        chosen = {name: value for name, value in super().options().items() if value}
        return Options(**chosen).stored()
