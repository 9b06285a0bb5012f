from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from buzzar.validators import validate_target_words
from rooms.forms import LimitField, RoomForm, refusal_as_form_error
from rooms.models import Server


class BuzzarForm(RoomForm):
    limit = LimitField(settings.QUIZ_PARTICIPANTS, initial=settings.QUIZ_PARTICIPANTS)
    target_words = forms.CharField(
        label=_("Names to heckle"),
        required=False,
        help_text=_(
            "Optional, with commas. A player whose name holds one of these words gets a 🔨 and"
            " some friendly teasing on their own phone. It never costs them a point."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["visibility"].initial = Server.Visibility.UNLISTED

    @refusal_as_form_error()
    def clean_target_words(self) -> list[str]:
        return validate_target_words(self.cleaned_data["target_words"].split(","))
