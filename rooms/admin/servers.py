import re
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.admin.base import MadeByPlaying
from rooms.api import json_response
from rooms.lifecycle import end_rooms, name_is_taken
from rooms.models import Server
from rooms.runtime.bus import RoomsChanged, bus


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("occupied", _("With members")), ("open", _("Not ended")), ("ended", _("Ended"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Server]) -> QuerySet[Server]:
        match self.value():
            case "occupied":
                return queryset.filter(member_count__gt=0)
            case "open":
                return queryset.filter(ended_at=None)
            case "ended":
                return queryset.exclude(ended_at=None)
        return queryset


class ServerForm(forms.ModelForm[Server]):
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.instance.name = name
        if self.instance.ended_at is None and name_is_taken(self.instance):
            raise forms.ValidationError(_("This game already has a room of that name."))
        return name

    def clean_visibility(self) -> str:
        visibility: str = self.cleaned_data["visibility"]
        if visibility == Server.Visibility.PASSWORD and not self.instance.password:
            raise forms.ValidationError(_("This room has no password. Unlist it instead."))
        return visibility


@admin.register(Server)
class ServerAdmin(MadeByPlaying):
    form = ServerForm
    actions = ["close_rooms"]
    list_display = ["name", "game", "members", "visibility", "locked", "status", "created_at"]
    list_filter = [StatusFilter, "game__kind", "visibility", "locked", "made_by_api"]
    search_fields = ["name", "description", "=code", "game__name", "owner__name"]
    readonly_fields = ["game", "members", "status", "owner", "options", "created_at", "ended_at"]
    fields = ["name", "description", "limit", "visibility", "locked", *readonly_fields]
    ordering = ["-id"]

    class Media:
        js = [forms.Script("rooms/admin-counts.js", type="module")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Server]:
        return super().get_queryset(request).select_related("game").defer("state")

    def get_urls(self) -> list[URLPattern]:
        return [path("counts", self.admin_site.admin_view(self.counts)), *super().get_urls()]

    def counts(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        ids = re.findall("[0-9]{1,18}", request.GET.get("ids", ""))[: self.list_max_show_all]
        counts = Server.objects.filter(pk__in=ids).values_list("pk", "member_count")
        return json_response(dict(counts))

    @admin.display(description=_("members"), ordering="member_count")
    def members(self, server: Server) -> str:
        limit = f" / {server.limit}" if server.limit else ""
        count = server.member_count
        return format_html('<span data-count-of="{}">{}</span>{}', server.pk, count, limit)

    @admin.display(description=_("status"), ordering="ended_at")
    def status(self, server: Server) -> Any:
        if server.ended_at:
            return _("Ended")
        return _("Running") if server.lease else _("Asleep")

    @admin.action(description=_("Close selected rooms"), permissions=["change"])
    def close_rooms(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        servers = list(queryset.filter(ended_at=None))
        closed = end_rooms(Server.objects.filter(pk__in=[server.pk for server in servers]))
        for server in servers:
            self.log_change(request, server, "Closed.")
        message = ngettext("Closed %(count)d room.", "Closed %(count)d rooms.", closed)
        self.message_user(request, message % {"count": closed})

    def save_model(self, request: HttpRequest, obj: Server, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        bus.publish(RoomsChanged([obj.pk]))

    def delete_model(self, request: HttpRequest, obj: Server) -> None:
        self.delete_queryset(request, Server.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        doomed = Server.objects.filter(pk__in=list(queryset.values_list("pk", flat=True)))
        end_rooms(doomed)
        doomed.delete()
