from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import (
    AuthenticationForm,
    SetPasswordForm,
    UserCreationForm,
    UsernameField,
)
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rooms.accounts.recovery import find_account

PASSWORD_HELP = _("At least 8 characters, and not a common one.")


class SignUpForm(UserCreationForm[User]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Only for signing in. Other players never see it.")
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = _(
            "We ask for no email. You get a recovery code next, in case you lose your password."
        )

    def clean_username(self) -> str:
        self.cleaned_data["username"] = self.cleaned_data["username"].lower()
        return super().clean_username()


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("That username and password do not match an account."),
    }


class ConfirmForm(forms.Form):
    """Asks an account for its password again, within the limits on wrong ones."""

    password = forms.CharField(
        label=_("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["password"]

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(data=request.POST if request.method == "POST" else None, **kwargs)
        self.request = request
        if not request.user.is_authenticated:
            del self.fields["password"]

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not authenticate(self.request, username=self.request.user.username, password=password):
            raise forms.ValidationError(_("That is not your password."))
        return password


class NewPasswordForm(ConfirmForm, SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, user=request.user)
        self.fields["new_password1"].help_text = PASSWORD_HELP


class RecoveryForm(SetPasswordForm):  # type: ignore[type-arg]
    username = UsernameField(label=_("Username"), max_length=150)
    code = forms.CharField(
        label=_("Recovery code"),
        max_length=100,
        help_text=_("Capitals, spaces and dashes do not matter."),
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )
    field_order = ["username", "code"]

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(None, request.POST if request.method == "POST" else None)
        self.request = request
        self.fields["new_password1"].help_text = PASSWORD_HELP

    def clean(self) -> dict[str, Any] | None:
        """The code comes first, since the rules for a password depend on its account."""
        if self.errors:
            return None
        typed = self.cleaned_data
        self.user = find_account(self.request, typed["username"], typed["code"])
        return super().clean()
