from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rooms.access import tidy_password
from rooms.avatars import AVATARS
from rooms.exceptions import RefusalError
from rooms.models import Game, Player, Server
from rooms.moderation.policy import policy
from rooms.names import tidy
from rooms.validators import validate_name

MAX_SEATS = 1000
ROOM_NAME_LENGTH = 60


@contextmanager
def refusal_as_form_error() -> Iterator[None]:
    try:
        yield
    except RefusalError as refusal:
        raise forms.ValidationError(refusal.message) from None


class NameField(forms.CharField):
    def __init__(self, *, max_characters: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.max_characters = max_characters

    @refusal_as_form_error()
    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        return text and validate_name(text, max_length=self.max_characters)


class LimitField(forms.IntegerField):
    def __init__(self, max_value: int = MAX_SEATS, **kwargs: Any) -> None:
        defaults: dict[str, Any] = {"label": _("Maximum players"), "min_value": 1, "initial": 8}
        super().__init__(max_value=max_value, **defaults | kwargs)


class AvatarField(forms.ChoiceField):
    """Name it `avatar`, and rooms/field.html draws it as rooms/avatar_picker.html."""

    def __init__(self) -> None:
        super().__init__(choices=list(AVATARS.items()), required=False, widget=forms.RadioSelect)


class PlayerNameForm(forms.Form):
    name = NameField(label=_("Your name"), help_text=_("Others see it in rooms and on scores."))


class ProfileForm(PlayerNameForm):
    avatar = AvatarField()


class RoomForm(forms.Form):
    """A game's form adds fields to these. What they hold becomes the room's options."""

    # The names of fields that few people need. They are folded away.
    rare_fields: tuple[str, ...] = ()
    # The names of the choice fields that a group may set over `group_data`, such as a level.
    group_fields: tuple[str, ...] = ()
    # Set by `for_group`: how many will play, and the ids of the rooms that they played in before.
    group_size = 0
    earlier_rooms: Sequence[int] = ()

    name = NameField(label=_("Room name"), max_characters=ROOM_NAME_LENGTH)
    description = forms.CharField(label=_("Description"), max_length=200, required=False)
    limit = LimitField()
    visibility = forms.ChoiceField(
        label=_("Who can join"),
        initial=Server.Visibility.PUBLIC,
        widget=forms.RadioSelect,
        choices=[
            (Server.Visibility.PUBLIC, _("Public: anyone")),
            (Server.Visibility.UNLISTED, _("Unlisted: by link or code")),
            (Server.Visibility.PASSWORD, _("Password: whoever knows it")),
        ],
    )
    password = forms.CharField(
        label=_("Room password"),
        max_length=128,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )

    @classmethod
    def play_now_data(cls, player: Player) -> dict[str, Any]:
        """What the room that Play now opens for that player is made from."""
        return {field.name: field.initial for field in cls()}

    @classmethod
    def group_data(cls, player: Player, size: int) -> dict[str, Any]:
        """What a room is made from that `size` people play once, in a few minutes, with no host."""
        data = {field.name: field.initial for field in cls()}
        return data | {"visibility": Server.Visibility.UNLISTED}

    @classmethod
    def for_group(
        cls,
        player: Player,
        size: int,
        name: str,
        *,
        choices: Mapping[str, str] | None = None,
        earlier_rooms: Sequence[int] = (),
    ) -> Self:
        """The filled-in form of a group's room. A blank choice is left to the game."""
        data = cls.group_data(player, size) | {"name": name}
        data |= {
            key: value
            for key, value in (choices or {}).items()
            if value and key in cls.group_fields
        }
        if data.get("limit"):
            data["limit"] = max(data["limit"], size)
        form = cls(data)
        form.group_size, form.earlier_rooms = size, earlier_rooms
        form.prepare(HttpRequest(), player)
        return form

    def prepare(self, request: HttpRequest, player: Player) -> None:
        """Runs before the form is shown or checked, for fields that depend on who asks."""

    def save_related(self, server: Server) -> None:
        """For games with tables of their own. It runs in the transaction that saves the room."""

    @property
    def has_rare_errors(self) -> bool:
        return any(name in self.errors for name in self.rare_fields)

    @refusal_as_form_error()
    def clean_description(self) -> str:
        policy.check_words(description := tidy(self.cleaned_data["description"]))
        return description

    def clean_password(self) -> str:
        return tidy_password(self.cleaned_data["password"])

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen.get("visibility") != Server.Visibility.PASSWORD:
            chosen["password"] = ""
        elif chosen.get("password") == "":
            self.add_error("password", _("Choose a password, or make the room public or unlisted."))

    def options(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name not in RoomForm.base_fields
        }

    def build(self, game: Game, owner: Player) -> Server:
        """The room, not yet saved. `open_room` takes its password."""
        chosen = self.cleaned_data
        return Server(
            game=game,
            owner=None if self.group_size else owner,
            group_size=self.group_size,
            name=chosen["name"],
            description=chosen["description"],
            limit=chosen["limit"] or 0,
            visibility=chosen["visibility"],
            options=self.options(),
        )
