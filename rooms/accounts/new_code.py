"""Takes a new recovery code to the page that shows it, and keeps it there through a reload.

It travels in a cookie, so the database never holds it. Only the session that made it can read it.
"""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode
from django.views.decorators.debug import sensitive_variables

from rooms.accounts.models import RecoveryCode
from rooms.accounts.recovery import hash_code

COOKIE = "gamesite_new_code"
SHOWN_SECONDS = 15 * 60


@sensitive_variables()
def redirect_to_code(request: HttpRequest, code: str) -> HttpResponse:
    """That page then goes on to this request's `next`."""
    path, back = reverse("new_recovery_code"), request.GET.get("next")
    response = redirect(f"{path}?{urlencode({'next': back})}" if back else path)
    token, secure = _cipher(request).encrypt(code.encode()).decode(), settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        COOKIE, token, SHOWN_SECONDS, path=path, secure=secure, httponly=True, samesite="Lax"
    )
    return response


@sensitive_variables()
def code_to_show(request: HttpRequest) -> str | None:
    """None once it is too old, or has been replaced."""
    token = request.COOKIES.get(COOKIE, "").encode()
    try:
        code = _cipher(request).decrypt(token, SHOWN_SECONDS).decode()
    except InvalidToken:
        return None
    is_current = RecoveryCode.objects.filter(user=request.user.pk, code_hash=hash_code(code))
    return code if is_current.exists() else None


def forget_code(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(COOKIE, reverse("new_recovery_code"), samesite="Lax")
    return response


def _cipher(request: HttpRequest) -> Fernet:
    key = salted_hmac(COOKIE, request.session.session_key or "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
