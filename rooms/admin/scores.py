from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.admin.base import NoAddAdmin, ReasonActionForm, given_reason, with_reason
from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.envelope import Notice
from rooms.messages import Params
from rooms.models import Game, Player, Score
from rooms.scores.bests import set_voided
from rooms.search import search_terms

MAX_AT_ONCE = 1000


class GameFilter(admin.SimpleListFilter):
    """By id, which has an index, and without the many entries that relay clients bring."""

    title = _("game")
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        games = Game.objects.filter(Q(built_in=True) | Q(catalogued=True))
        return [(str(game.pk), game.name) for game in games]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Score]) -> QuerySet[Score]:
        chosen = self.value() or ""
        return (
            queryset.filter(game=int(chosen)) if chosen in dict(self.lookup_choices) else queryset
        )


class VoidedFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("voided", _("Voided"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Score]) -> QuerySet[Score]:
        return queryset.filter(voided=True) if self.value() == "voided" else queryset


@admin.register(Score)
class ScoreAdmin(NoAddAdmin):
    action_form = ReasonActionForm
    actions = ["void_scores", "restore_scores"]
    list_display = ["player", "points", "game", "status", "created_at"]
    list_filter = [GameFilter, VoidedFilter, "created_at"]
    # Fetched apart: with a join, the database may sort every score to show the first page.
    list_select_related = []
    search_fields = ["player__name"]
    search_help_text = _("By player’s name.")
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ["points", "created_at"]
    readonly_fields = ["player", "game", "server", "ranked", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Score]:
        return super().get_queryset(request).prefetch_related("player", "game")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Score], search_term: str
    ) -> tuple[QuerySet[Score], bool]:
        # Each name is read once, not once for each of its scores.
        if search_terms(search_term):
            players = self.search(request, Player.objects.all(), ["name"], search_term)
            queryset = queryset.filter(player__in=players)
        return queryset, False

    @admin.display(description=_("status"))
    def status(self, score: Score) -> Any:
        if score.voided:
            return _("Voided")
        if score.game.catalogued:
            return _("Reported, ranked") if score.ranked else _("Reported, unranked")
        return _("Ranked") if score.ranked else _("Unranked")

    @admin.action(description=_("Void selected scores"), permissions=["change"])
    def void_scores(self, request: HttpRequest, queryset: QuerySet[Score]) -> None:
        count = self.change_voided(request, queryset, True, "Voided.")
        message = ngettext("Voided %(count)d score.", "Voided %(count)d scores.", count)
        self.report_count(request, count, message)

    @admin.action(description=_("Undo the voiding of selected scores"), permissions=["change"])
    def restore_scores(self, request: HttpRequest, queryset: QuerySet[Score]) -> None:
        count = self.change_voided(request, queryset, False, "Restored.")
        message = ngettext("Restored %(count)d score.", "Restored %(count)d scores.", count)
        self.report_count(request, count, message)

    def save_model(self, request: HttpRequest, obj: Score, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "voided" in form.changed_data:
            notify_player(obj, obj.voided, obj.void_reason if obj.voided else "")

    @transaction.atomic
    def change_voided(
        self, request: HttpRequest, queryset: QuerySet[Score], voided: bool, note: str
    ) -> int:
        # Rooms wait for the database meanwhile, so "select all" must not take minutes.
        wanted = queryset.exclude(voided=voided)
        scores = list(wanted[:MAX_AT_ONCE])
        chosen = Score.objects.filter(pk__in=[score.pk for score in scores])
        reason = given_reason(request)
        set_voided(chosen, voided)
        chosen.update(void_reason=reason if voided else "")
        self.log_all(request, scores, with_reason(note, reason))
        for score in {score.player_id: score for score in scores}.values():
            notify_player(score, voided, reason)
        if wanted.exists():
            message = _("At most %(max)d scores change at a time. Repeat this for the rest.")
            self.message_user(request, message % {"max": MAX_AT_ONCE}, "warning")
        return len(scores)


def notify_player(score: Score, voided: bool, reason: str) -> None:
    cause = "voided" if voided else "restored"
    params: Params = {
        "cause": cause,
        "points": score.points,
        "game": str(score.game),
        "reason": reason,
    }
    bus.publish(MemberChanged(player_id=score.player_id, notice=Notice("score", params)))
