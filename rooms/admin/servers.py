import re
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rooms.access import admit, is_moderator
from rooms.admin.base import NoAddAdmin, ReasonActionForm, given_reason, with_reason
from rooms.api import json_response
from rooms.cluster.bus import bus
from rooms.cluster.events import RoomsChanged
from rooms.lifecycle import end_rooms, name_is_taken
from rooms.messages import Params, format_message
from rooms.models import Server
from rooms.moderation.models import Report
from rooms.players import current_player
from rooms.runtime.calls import ask_running
from rooms.runtime.moderator import RoomModerator

# The text in `rooms.messages` for each change that members are told of.
CAUSES = {
    ("locked", True): "locked",
    ("locked", False): "unlocked",
    ("visibility", Server.Visibility.UNLISTED): "unlisted",
}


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
class ServerAdmin(NoAddAdmin):
    form = ServerForm
    view_on_site = False  # That would take a seat. The page has "Watch".
    change_form_template = "moderation/room_form.html"
    action_form = ReasonActionForm
    actions = ["close_rooms", "lock_rooms", "unlock_rooms", "unlist_rooms"]
    list_display = ["title", "game", "members", "visibility", "locked", "status", "created_at"]
    list_filter = [StatusFilter, "game__kind", "visibility", "locked", "made_by_api"]
    search_fields = ["name", "description", "code", "game__name", "owner__name"]
    readonly_fields = ["game", "members", "status", "owner", "options", "created_at", "ended_at"]
    fields = ["name", "description", "limit", "visibility", "locked", *readonly_fields]
    ordering = ["-id"]

    class Media:
        js = [forms.Script("rooms/admin-counts.js", type="module")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Server]:
        return super().get_queryset(request).select_related("game").defer("state")

    def get_urls(self) -> list[URLPattern]:
        return [
            path("counts", self.admin_site.admin_view(self.counts)),
            path("<id:server_id>/watch", self.admin_site.admin_view(self.watch), name="watch"),
            *super().get_urls(),
        ]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        # Here, since the view itself is a transaction.
        server = self.get_object(request, object_id) if self.has_view_permission(request) else None
        evidence = ask_running([server], RoomModerator.evidence).get(server.pk) if server else None
        return super().change_view(request, object_id, form_url, {"evidence": evidence})

    def watch(self, request: HttpRequest, server_id: int) -> HttpResponse:
        moderator = current_player(request)
        if request.method != "POST" or not is_moderator(moderator):
            raise PermissionDenied
        server = get_object_or_404(Server.objects.live(), pk=server_id)
        admit(moderator, server)
        self.log_change(request, server, "Watched.")
        return redirect(f"{reverse(server.kind.watch_page, args=[server.pk])}?watch")

    def counts(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        ids = re.findall("[0-9]{1,18}", request.GET.get("ids", ""))[: self.list_max_show_all]
        counts = Server.objects.filter(pk__in=ids).values_list("pk", "member_count")
        return json_response(dict(counts))

    @admin.display(description=_("name"), ordering="name")
    def title(self, server: Server) -> str:
        return Truncator(server.name).chars(60)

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
        reason = given_reason(request)
        chosen = Server.objects.filter(pk__in=[server.pk for server in servers])
        self.close(request, chosen, reason)
        self.log_all(request, servers, with_reason("Closed.", reason))
        message = ngettext("Closed %(count)d room.", "Closed %(count)d rooms.", len(servers))
        self.report_count(request, len(servers), message)

    def close(self, request: HttpRequest, rooms: QuerySet[Server], reason: str = "") -> None:
        reports = Report.objects.open().filter(server__in=rooms)
        reports.filter(seat="").update(status=Report.Status.ACTED)
        end_rooms(rooms, {"cause": "closed", "reason": reason})
        if count := reports.count():
            message = ngettext(
                "A report about one of the players is still open.",
                "%(count)d reports about the players are still open.",
                count,
            )
            self.message_user(request, message % {"count": count}, "warning")

    @admin.action(description=_("Lock selected rooms"), permissions=["change"])
    def lock_rooms(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        self.set_field(request, queryset, "locked", True)

    @admin.action(description=_("Unlock selected rooms"), permissions=["change"])
    def unlock_rooms(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        self.set_field(request, queryset, "locked", False)

    @admin.action(description=_("Unlist selected rooms"), permissions=["change"])
    def unlist_rooms(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        chosen = Server.objects.filter(pk__in=list(queryset.values_list("pk", flat=True)))
        self.lock_in_place_of_password(request, chosen)
        self.set_field(request, chosen, "visibility", Server.Visibility.UNLISTED)

    def lock_in_place_of_password(self, request: HttpRequest, rooms: QuerySet[Server]) -> None:
        """Before unlisting, after which a room's code alone would let anybody in."""
        private = rooms.filter(ended_at=None, visibility=Server.Visibility.PASSWORD)
        why = format_message("locked_instead", {})
        if ids := self.change_all(request, private, why, locked=True):
            bus.publish(RoomsChanged(ids, {"cause": "locked_instead"}))
            self.message_user(request, why, "warning")

    def set_field(
        self, request: HttpRequest, rooms: QuerySet[Server], field: str, value: Any
    ) -> None:
        why: Params = {"cause": CAUSES[field, value], "reason": given_reason(request)}
        rooms = rooms.filter(ended_at=None).exclude(**{field: value})
        ids = self.change_all(request, rooms, format_message("", why), **{field: value})
        bus.publish(RoomsChanged(ids, why))
        message = ngettext("Changed %(count)d room.", "Changed %(count)d rooms.", len(ids))
        self.report_count(request, len(ids), message)

    def save_model(self, request: HttpRequest, obj: Server, form: Any, change: bool) -> None:
        if obj.visibility == Server.Visibility.UNLISTED:
            self.lock_in_place_of_password(request, Server.objects.filter(pk=obj.pk))
            obj.locked |= form.initial["visibility"] == Server.Visibility.PASSWORD
        super().save_model(request, obj, form, change)
        causes = [CAUSES.get((field, getattr(obj, field))) for field in form.changed_data]
        for cause in causes or [None]:
            bus.publish(RoomsChanged([obj.pk], {"cause": cause} if cause else {}))

    def delete_model(self, request: HttpRequest, obj: Server) -> None:
        self.delete_queryset(request, Server.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Server]) -> None:
        chosen = Server.objects.filter(pk__in=list(queryset.values_list("pk", flat=True)))
        self.close(request, chosen)
        chosen.delete()
