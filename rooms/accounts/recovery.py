"""One-time codes that recover a lost password."""

import re
import secrets
import unicodedata
from hashlib import sha256

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from rooms.accounts.backend import limits_for, refund, spend_all, stored_username
from rooms.accounts.models import RecoveryCode
from rooms.exceptions import RefusalError
from rooms.models import Player
from rooms.moderation.policy import policy

# Crockford's base 32, which has no letter that looks like a digit.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOK_ALIKES = str.maketrans("OIL", "011")
# 100 bits, so a fast hash is enough.
GROUPS, GROUP_LENGTH = 5, 4


@sensitive_variables()
def hash_code(typed: str) -> str:
    """The same whatever the case, width, spaces and dashes."""
    plain = re.sub("[^0-9A-Z]", "", unicodedata.normalize("NFKC", typed).upper())
    return sha256(plain.translate(LOOK_ALIKES).encode()).hexdigest()


def may_have_code(user: User) -> bool:
    """A slip of paper must not open the admin."""
    is_staff = user.is_staff or user.is_superuser
    return user.is_active and user.has_usable_password() and not is_staff


@sensitive_variables()
def issue_code(user: User) -> str:
    """It replaces the account's earlier one."""
    groups = ("".join(secrets.choice(ALPHABET) for _ in range(GROUP_LENGTH)) for _ in range(GROUPS))
    code = "-".join(groups)
    fields = {"code_hash": hash_code(code), "created_at": timezone.now()}
    RecoveryCode.objects.update_or_create(user=user, defaults=fields)
    return code


@sensitive_variables()
def find_account(request: HttpRequest, username: str, code: str) -> User:
    """Raises RefusalError, in the same words for a wrong username and a wrong code."""
    username = stored_username(username)
    # Its own limits, since whoever needs it has just used up their wrong passwords.
    limits = limits_for(request, username, "recoveries")
    spend_all(limits, _("Too many wrong recovery codes were tried."))
    user = User.objects.filter(username=username, recovery_code__code_hash=hash_code(code)).first()
    if not (user and may_have_code(user)):
        raise wrong_code()
    refund(limits)
    policy.check_ban(Player.objects.filter(user=user).values_list("pk", flat=True).first(), "")
    return user


@sensitive_variables()
def use_code(user: User, code: str, password: str) -> str:
    """Sets the password, and returns the code that replaces this one."""
    user.set_password(password)  # Hashing is slow, so it holds no lock.
    with transaction.atomic():
        # Of two requests with one code, only one deletes it.
        if not RecoveryCode.objects.filter(user=user, code_hash=hash_code(code)).delete()[0]:
            raise wrong_code()
        user.save(update_fields=["password"])
        return issue_code(user)


def wrong_code() -> RefusalError:
    message = _("That username and recovery code do not match an account.")
    return RefusalError("wrong_recovery_code", message, 403)
