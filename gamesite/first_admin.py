"""The setup link that creates the first administrator. It stops working once one exists."""

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils.translation import gettext as _

LINK_MINUTES = 15
SALT = "gamesite.first_admin"


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_link(site: str) -> str:
    return f"{site}{reverse('setup')}#{TimestampSigner(salt=SALT).sign('admin')}"


class FirstAdminForm(UserCreationForm[User]):
    key = forms.CharField(required=False, widget=forms.HiddenInput({"data-from-fragment": ""}))

    def clean(self) -> None:
        super().clean()
        try:
            key = self.cleaned_data.get("key", "")
            TimestampSigner(salt=SALT).unsign(key, max_age=LINK_MINUTES * 60)
        except BadSignature:
            raise forms.ValidationError(
                _("This link is incomplete or too old. Restart the server to get a new one.")
            ) from None

    def save(self, commit: bool = True) -> User:
        self.instance.is_staff = self.instance.is_superuser = True
        return super().save(commit)
