"""A "no" with a reason. Each protocol turns it into its own kind of error."""

from django.utils.translation import gettext as _


class RefusalError(Exception):
    """`code` is for programs, `message` for people, and `status` for HTTP."""

    def __init__(self, code: str, message: str, status: int = 400, retry_after: int = 0) -> None:
        super().__init__(code, message, status, retry_after)
        self.code = code
        self.message = message
        self.status = status
        self.retry_after = retry_after


def not_found() -> RefusalError:
    return RefusalError("not_found", _("This room has ended, or never existed."), 404)


def unavailable() -> RefusalError:
    return RefusalError("unavailable", _("The server is busy. Try again in a moment."), 503, 1)


def locked() -> RefusalError:
    return RefusalError("room_locked", _("This room is locked, so nobody new can join."), 403)


def password_needed() -> RefusalError:
    return RefusalError("password_needed", _("This room asks for a password."), 403)
