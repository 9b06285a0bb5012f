"""The pages that make, show and take a recovery code."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from rooms.accounts.forms import ConfirmForm, RecoveryForm
from rooms.accounts.new_code import code_to_show, forget_code, redirect_to_code
from rooms.accounts.recovery import issue_code, may_have_code, use_code
from rooms.exceptions import RefusalError
from rooms.links import site_url
from rooms.views.accounts import go_back
from rooms.views.errors import form_page


@never_cache
@sensitive_post_parameters()
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoveryForm(request)

    def reset() -> HttpResponse:
        code = use_code(form.user, form.cleaned_data["code"], form.cleaned_data["new_password1"])
        login(request, form.user)
        messages.success(request, _("Your password is changed, and other devices are signed out."))
        return redirect_to_code(request, code)

    return form_page(request, "accounts/recover.html", reset, form=form)


@never_cache
@sensitive_post_parameters()
@login_required
def make_code(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert user.is_authenticated
    if not may_have_code(user):
        message = _(
            "A staff account has no recovery code. The site’s operator can reset its password."
        )
        raise RefusalError("forbidden", message, 403)

    def make() -> HttpResponse:
        return redirect_to_code(request, issue_code(user))

    return form_page(request, "accounts/make_code.html", make, form=ConfirmForm(request))


@never_cache
@sensitive_variables()
@login_required
def show_code(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return forget_code(go_back(request))
    if not (code := code_to_show(request)):
        return redirect("recovery_code")
    if "download" not in request.GET:
        return render(request, "accounts/new_code.html", {"code": code})
    text = _("Site: %(site)s\nUsername: %(username)s\nRecovery code: %(code)s\n")
    return HttpResponse(
        text % {"site": site_url(request), "username": request.user.username, "code": code},
        "text/plain; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="recovery-code.txt"'},
    )
