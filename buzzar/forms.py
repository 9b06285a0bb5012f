from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from buzzar import texts
from rooms.forms import RoomForm
from rooms.models import Server
from rooms.refusals import RefusalError


class BuzzarForm(RoomForm):
    limit = forms.IntegerField(
        label=_("Most players"),
        min_value=1,
        max_value=settings.QUIZ_PARTICIPANTS,
        initial=settings.QUIZ_PARTICIPANTS,
    )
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

    def clean_target_words(self) -> list[str]:
        try:
            return texts.accept_target_words(self.cleaned_data["target_words"].split(","))
        except RefusalError as refusal:
            raise forms.ValidationError(refusal.message) from None
