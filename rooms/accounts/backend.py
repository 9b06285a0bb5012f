"""Checks passwords for the site and the admin, and limits wrong ones.

A limit on an account alone would let anybody lock its owner out. So one address runs out long
before the account does, and a browser that has signed in before has a limit of its own.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from rooms.addresses import address_group, is_unlimited, request_address
from rooms.exceptions import RefusalError
from rooms.players import set_persistent_cookie
from rooms.ratelimit import GuessLimit, Rate, rate_limited, stored_key

COOKIE = "gamesite_browser"
REQUEST_KEY = "gamesite.browser"
# All strangers together may guess this many times as much as one address.
ADDRESSES = 10

Limit = tuple[Rate, str]


def browser_fingerprint(username: str) -> str:
    return stored_key("browser", username.lower())


def remember_browser(request: HttpRequest, user: User) -> None:
    request.META[REQUEST_KEY] = browser_fingerprint(user.username)


def limits_for(request: HttpRequest, username: str, name: str = "sign-ins") -> list[Limit]:
    burst, refill = settings.WRONG_SIGN_INS, settings.SIGN_IN_REFILL_SECONDS
    account, address = username.lower(), request_address(request)
    if constant_time_compare(request.COOKIES.get(COOKIE, ""), browser_fingerprint(username)):
        return [(Rate(f"{name} by known browsers", burst, refill), account)]
    limits = [
        (Rate(f"{name} by address", burst, refill), f"{address_group(address)} {account}"),
        (Rate(name, burst * ADDRESSES, refill / ADDRESSES), account),
    ]
    if not is_unlimited(address):
        guesses = GuessLimit(address)
        limits.append((guesses.rate, guesses.who))
    return limits


def spend_all(limits: list[Limit], reason: str) -> None:
    for spent, (rate, who) in enumerate(limits):
        if wait := rate.spend(who):
            refund(limits[:spent])
            raise rate_limited(reason, wait)


def refund(limits: list[Limit]) -> None:
    for rate, who in limits:
        rate.refund(who)


def stored_username(typed: str) -> str:
    """Phones capitalise what is typed. Sign-up stores lower case; `createsuperuser` may not."""
    names = User.objects.values_list("username", flat=True)
    exact = names.filter(username=typed).first()
    return exact or names.filter(username__iexact=typed.lower()).first() or typed


class ThrottledBackend(ModelBackend):
    @sensitive_variables("password")
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        """Raises RefusalError past a limit, whether the password is right or wrong."""
        if username is None:
            return None
        username = stored_username(username)
        limits = limits_for(request, username) if request else []
        # Before the slow check, or guesses sent at once would all get through.
        spend_all(limits, _("Too many wrong passwords were tried."))
        try:
            user = super().authenticate(request, username, password)
        except RefusalError:  # The server was too busy to check it.
            refund(limits)
            raise
        if user:
            refund(limits)
        return user


class KnownBrowserMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if mark := request.META.get(REQUEST_KEY):
            set_persistent_cookie(response, COOKIE, mark)
        return response
