"""What signing in or out, or a new password, does to the player, here and in the admin alike."""

from typing import Any

from django.contrib.auth import user_logged_in, user_logged_out
from django.contrib.auth.models import User
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from rooms.accounts.backend import remember_browser
from rooms.accounts.data import adopt_guest
from rooms.accounts.models import RecoveryCode
from rooms.accounts.recovery import may_have_code
from rooms.models import Player
from rooms.moderation.sanctions import inherit_sanctions
from rooms.players import COOKIE, COOKIE_AGE, guest_from_cookie, new_guest, play_as
from rooms.seats import revoke_keys


@receiver(user_logged_in)
def signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    play_as(request, adopt_guest(user, guest_from_cookie(request.COOKIES.get(COOKIE, ""))))
    remember_browser(request, user)
    if not user.is_staff:
        request.session.set_expiry(int(COOKIE_AGE.total_seconds()))
    # The player's cookie names the session, which may have no key until it is saved.
    request.session.save()
    request.session.clear_expired()


@receiver(user_logged_out)
def signed_out(request: HttpRequest, user: User | None, **kwargs: Any) -> None:
    # A guest who is sent here by a stale page must not lose their cookie.
    if user:
        play_as(request, guest := new_guest())
        for player in Player.objects.filter(user=user.pk or 0):
            inherit_sanctions(player, guest)
            revoke_keys(player)


@receiver(post_save, sender=User)
def saved(instance: User, **kwargs: Any) -> None:
    # Django keeps a newly chosen password here until the save is done, but not a rehashed one.
    has_new_password = getattr(instance, "_password", None) is not None
    # Whoever knew the old password could have made the code.
    if has_new_password or not may_have_code(instance):
        RecoveryCode.objects.filter(user=instance).delete()
    if has_new_password:
        for player in Player.objects.filter(user=instance):
            revoke_keys(player)
