from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from rooms.admin.base import NoAddAdmin
from rooms.cluster.bus import bus
from rooms.cluster.events import RoomsChanged
from rooms.models import Game
from rooms.moderation.policy import policy_changed


@admin.register(Game)
class GameAdmin(NoAddAdmin):
    list_display = ["name", "version", "kind", "built_in", "catalogued", "featured", "enabled"]
    list_editable = ["featured", "enabled"]
    list_filter = ["kind", "built_in", "catalogued", "featured", "enabled"]
    search_fields = ["name", "version"]
    readonly_fields = ["name", "version", "kind", "built_in", "catalogued"]
    exclude = ["shown", "position"]  # "Games in the lobby" has those.
    ordering = ["-built_in", "-catalogued", "name", "version"]

    def has_delete_permission(self, request: HttpRequest, obj: Game | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Game, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        policy_changed()
        bus.publish(RoomsChanged([]))
