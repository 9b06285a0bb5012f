from django.contrib import admin

from rooms.admin.base import MadeByPlaying
from rooms.models import Score


@admin.register(Score)
class ScoreAdmin(MadeByPlaying):
    list_display = ["player", "points", "game", "created_at"]
    list_filter = ["game__kind", "created_at"]
    list_select_related = ["player", "game"]
    search_fields = ["player__name"]
    readonly_fields = ["player", "game", "server", "created_at"]
