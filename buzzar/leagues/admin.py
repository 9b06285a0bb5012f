"""Moderators read and remove leagues. They do not edit them."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from buzzar.leagues.models import League
from buzzar.leagues.store import delete_leagues
from buzzar.packs.admin import RemoveOnlyAdmin


@admin.register(League)
class LeagueAdmin(RemoveOnlyAdmin):
    list_display = ["name", "owner", "code", "created_at"]
    list_select_related = ["owner"]
    list_filter = ["created_at"]
    ordering = ["-created_at"]
    search_fields = ["name", "owner__name", "code", "share_key"]
    fields = ["name", "owner", "code", "created_at", "night_count", "season_table"]
    view_on_site = False

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[League]) -> None:
        delete_leagues(League.objects.filter(pk__in=list(queryset.values_list("pk", flat=True))))

    @admin.display(description=_("nights"))
    def night_count(self, league: League) -> int:
        return league.nights.count()

    @admin.display(description=_("season table"))
    def season_table(self, league: League) -> str:
        link = reverse("shared_league", args=[league.share_key])
        return format_html('<a href="{}">{}</a>', link, _("See its teams and players"))
