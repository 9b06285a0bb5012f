from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from rooms.accounts.forms import NewPasswordForm, SignInForm, SignUpForm
from rooms.accounts.new_code import redirect_to_code
from rooms.accounts.recovery import issue_code, may_have_code
from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.ratelimit import check_hourly_limit
from rooms.views.errors import form_page


def go_back(request: HttpRequest, notice: str = "") -> HttpResponse:
    """To the page of this site that `next` names, or else to the profile with the notice."""
    back = request.GET.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
        return redirect(back)
    if notice:
        messages.success(request, notice)
    return redirect("me")


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return go_back(request)
    form = SignUpForm(request.POST or None)

    def create() -> HttpResponse:
        reason = _("Too many accounts were made from your network.")
        check_hourly_limit("accounts", settings.ACCOUNTS_PER_HOUR, request_address(request), reason)
        user = form.save(commit=False)  # Hashing is slow, so it holds no lock.
        try:
            with transaction.atomic():
                user.save()
                code = issue_code(user)
        except IntegrityError:
            raise RefusalError("taken", _("Somebody has just taken that username."), 409) from None
        login(request, user)
        messages.success(request, _("Your account is ready."))
        return redirect_to_code(request, code)

    return form_page(request, "accounts/sign_up.html", create, form=form)


@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST or None)

    def enter() -> HttpResponse:
        login(request, form.get_user())
        return go_back(request, _("You are signed in."))

    return form_page(request, "accounts/sign_in.html", enter, form=form)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    messages.success(request, _("You are signed out."))
    return redirect("lobby")


@never_cache
@sensitive_post_parameters()
@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    form = NewPasswordForm(request)

    def change() -> HttpResponse:
        user = form.save(commit=False)
        user.save(update_fields=["password"])
        update_session_auth_hash(request, user)
        notice = _("Your password is changed, and other devices are signed out.")
        if not may_have_code(user):
            return go_back(request, notice)
        messages.success(request, notice)
        return redirect_to_code(request, issue_code(user))

    return form_page(request, "accounts/password.html", change, form=form)
