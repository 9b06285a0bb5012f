from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rooms.admin.base import NoAddAdmin
from rooms.envelope import Notice
from rooms.forms import NameField
from rooms.models import Player
from rooms.players import rename_player


class PlayerForm(forms.ModelForm[Player]):
    name = NameField(label=_("Name"))


@admin.register(Player)
class PlayerAdmin(NoAddAdmin):
    form = PlayerForm
    change_form_template = "moderation/player_form.html"
    list_display = ["name", "id", "user", "created_at"]
    list_select_related = ["user"]
    list_filter = ["created_at"]
    search_fields = ["name"]
    readonly_fields = ["user", "created_at"]

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        if "name" in form.changed_data:
            rename_player(obj, obj.name, Notice("renamed"))
