import random
from datetime import timedelta
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from buzzar import selection
from buzzar.leagues.models import League
from buzzar.leagues.nights import start_night
from buzzar.packs.catalogue import PackChoice, find_content, playable_packs, starters
from buzzar.packs.content import without_unfinished
from buzzar.packs.store import copy_to_room
from buzzar.rules.pack import PackContent
from buzzar.validators import check_pack_words, validate_target_words
from rooms.forms import LimitField, RoomForm, refusal_as_form_error
from rooms.models import Player, Server
from rooms.names import split_list


class BuzzarForm(RoomForm):
    field_order = ["name", "pack", "autopilot", "league"]
    rare_fields = ("description", "limit", "target_words")
    group_fields = ("pack",)

    pack = forms.ChoiceField(label=_("Questions"), required=False)
    autopilot = forms.BooleanField(
        label=_("Autopilot"),
        required=False,
        help_text=_("The pack runs on timers and shows you no answers, so you can play too."),
    )
    league = forms.ChoiceField(label=_("League"), required=False)
    limit = LimitField(settings.QUIZ_PARTICIPANTS, initial=settings.QUIZ_PARTICIPANTS)
    target_words = forms.CharField(
        label=_("Names to heckle"),
        required=False,
        help_text=_(
            "Optional, with commas. A player whose name holds one of these words gets a 🔨 and"
            " some friendly teasing on their own phone. It never costs them a point."
        ),
    )

    class Media:
        css = {"all": ["buzzar/create.css"]}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["visibility"].initial = Server.Visibility.UNLISTED
        self._content: PackContent | None = None

    @classmethod
    def play_now_data(cls, player: Player) -> dict[str, Any]:
        slug = _next_starter(player)
        public = {"visibility": Server.Visibility.PUBLIC, "description": starters()[slug].title}
        return super().play_now_data(player) | public | {"pack": slug, "autopilot": True}

    @classmethod
    def group_data(cls, player: Player, size: int) -> dict[str, Any]:
        return super().group_data(player, size) | {"autopilot": True}

    def prepare(self, request: HttpRequest, player: Player) -> None:
        self._player, packs = player, playable_packs(player)
        field: Any = self.fields["pack"]
        own = [_choice(each) for each in packs if not each.is_starter]
        field.choices = [
            ("", _("Surprise me") if self.group_size else _("None: I will ask my own as we go")),
            *([(_("Your packs"), own)] if own else []),
            (_("Starter packs (model-written)"), [_choice(p) for p in packs if p.is_starter]),
        ]
        link = gettext("Write a pack, or import a spreadsheet")
        field.help_text = format_html('<a href="{}">{}</a>', reverse("packs"), link)
        if wanted := next((each for each in packs if each.key == request.GET.get("pack")), None):
            self.initial.update(pack=wanted.key, name=wanted.title)
        self._prepare_leagues(request, player)

    def _prepare_leagues(self, request: HttpRequest, player: Player) -> None:
        own = League.objects.filter(owner=player.pk or 0).order_by("-pk")
        self._leagues = {str(league.uid): league for league in own}
        field: Any = self.fields["league"]
        field.choices = [("", _("None: a single quiz")), *self._leagues.items()]
        link = gettext("Your leagues") if own else gettext("Start a league with a season table")
        note = gettext("The league’s code will lead to this quiz.") if own else ""
        field.help_text = format_html('{} <a href="{}">{}</a>', note, reverse("leagues"), link)
        if wanted := self._leagues.get(key := request.GET.get("league", "")):
            self.initial.update(league=key, name=wanted.name)

    @refusal_as_form_error()
    def clean_pack(self) -> str:
        """The room's options keep only its title."""
        key = self.cleaned_data["pack"]
        find = self._content_for_group if self.group_size else partial(find_content, self._player)
        if not (content := find(key)):
            return ""
        self._content = without_unfinished(content)
        check_pack_words(self._content)
        return content.title or gettext("Untitled quiz")

    def _content_for_group(self, key: str) -> PackContent | None:
        asked = selection.asked_in(self.earlier_rooms)
        key = key or selection.freshest_starter(asked, self.group_size)
        if not (whole := find_content(self._player, key)):
            return None
        part = selection.shortened(without_unfinished(whole), asked, at_random=key in starters())
        if not part.rounds:
            raise forms.ValidationError(_("Every question in that pack needs a host to mark it."))
        return part

    @refusal_as_form_error()
    def clean_target_words(self) -> list[str]:
        return validate_target_words(split_list(self.cleaned_data["target_words"]))

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("autopilot") and self.cleaned_data.get("pack") == "":
            self.add_error("pack", _("Choose a pack for the autopilot to play."))

    def options(self) -> dict[str, Any]:
        """They say only that there is a league."""
        options = super().options()
        if options.pop("league"):
            options["league"] = True
        if self.group_size and self._content:
            options["asked"] = [selection.key_of(each) for each in self._content.questions()]
        return options

    def save_related(self, server: Server) -> None:
        if league := self._leagues.get(self.cleaned_data["league"]):
            start_night(league, server)
        if self._content:
            copy_to_room(server, self._content)
        if server.owner is None:  # Nobody will come back for its results.
            server.keep_empty = timedelta(seconds=settings.KEEP_QUICK_SECONDS)
            server.expires_at = server.created_at + server.keep_empty
            server.save(update_fields=["keep_empty", "expires_at"])


def suits_play_now(options: dict[str, Any]) -> bool:
    return bool(options.get("autopilot")) and "has_started" not in options


def _next_starter(player: Player) -> str:
    """Any but those of the player's latest rooms, so that Play again brings new questions."""
    rooms = Server.objects.filter(seats__player=player.pk or 0, options__has_key="autopilot")
    latest = rooms.filter(owner=None).order_by("-pk")[: len(starters()) - 1]
    played = {options["pack"] for options in latest.values_list("options", flat=True)}
    return random.choice([slug for slug, pack in starters().items() if pack.title not in played])


def _choice(pack: PackChoice) -> tuple[str, str]:
    count = pack.question_count
    label = ngettext("%(title)s (%(count)d question)", "%(title)s (%(count)d questions)", count)
    return pack.key, label % {"title": pack.title, "count": count}
