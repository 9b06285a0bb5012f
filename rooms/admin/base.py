from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class MadeByPlaying(admin.ModelAdmin[Any]):
    """Rows that come from play. Staff edit and delete them, but do not add any."""

    # Drawing a row costs more than finding it, and a second count is a second scan.
    list_per_page = 50
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        # A running room writes other columns of its row meanwhile.
        obj.save(update_fields=form.changed_data)
