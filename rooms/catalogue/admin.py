from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.admin.base import BaseAdmin
from rooms.catalogue import sources
from rooms.catalogue.forms import AddGameForm
from rooms.catalogue.models import Release
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.store import Added, add_game, remove_game
from rooms.models import Server
from rooms.transport.uploads import check_upload_size


@admin.register(Release)
class ReleaseAdmin(BaseAdmin):
    """Lists the current releases. Adding one updates its game, and deleting one removes it."""

    actions = None
    list_display = ["name", "version", "players", "source", "changed_at", "switch"]
    fields = ["name", "version", "slug", "description", "players", "source", "changed_at", "switch"]
    ordering = ["game__name"]
    search_fields = ["game__name", "description"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Release]:
        return super().get_queryset(request).filter(is_current=True).select_related("game")

    @admin.display(description=_("name"))
    def name(self, release: Release) -> str:
        return release.game.name

    @admin.display(description=_("slug"))
    def slug(self, release: Release) -> str:
        return release.game.kind

    @admin.display(description=_("players"))
    def players(self, release: Release) -> str:
        return "–".join(map(str, sorted({release.min_players, release.max_players})))

    @admin.display(description=_("files"))
    def source(self, release: Release) -> str:
        return release.address or filesizeformat(release.size)

    @admin.display(description=_("status"))
    def switch(self, release: Release) -> str:
        page = reverse("admin:rooms_game_change", args=[release.game_id])
        status = _("Switched on") if release.game.enabled else _("Switched off")
        return format_html('<a href="{}">{}</a>', page, status)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Django's own would hold a transaction while the game is read and stored."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        check_upload_size(request)
        form = (
            AddGameForm(request.POST, request.FILES) if request.method == "POST" else AddGameForm()
        )
        if form.is_valid():
            try:
                self.report(request, add_game(form.read()))
                return redirect("admin:catalogue_release_changelist")
            except BadGameError as error:
                form.add_error(None, str(error))
        context = self.admin_site.each_context(request) | {
            "title": _("Add or update a game"),
            "form": form,
            "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),  # type: ignore[arg-type]
            "limits": sources.limits(),
        }
        return render(request, "catalogue/add.html", context, status=400 if form.errors else 200)

    def report(self, request: HttpRequest, added: Added) -> None:
        if added.outcome != "unchanged":
            self.log_addition(request, added.release, added.message)
        self.message_user(request, added.message, messages.SUCCESS)
        for warning in added.warnings:
            self.message_user(request, warning, messages.WARNING)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        (release,) = objs
        count = Server.objects.live().filter(game=release.game_id).count()
        closed = ngettext("%(count)d room is closed.", "%(count)d rooms are closed.", count)
        effects = [
            _("Its card, its leaderboard and its files are removed."),
            closed % {"count": count},
            _("Players keep their scores. If you add it again, its leaderboard comes back."),
        ]
        return effects, {Release._meta.verbose_name_plural: 1}, set(), []

    def delete_model(self, request: HttpRequest, obj: Release) -> None:
        remove_game(obj.game)
