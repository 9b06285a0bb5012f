"""What several readers share is made in English, and translated for each where it is shown."""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext, gettext_noop

P = ParamSpec("P")
T = TypeVar("T")

# Translators: The name of a public room.
OPEN_ROOM_NAME = gettext_noop("%(game)s for everybody")
DELETED_ROOM_NAME = gettext_noop("Deleted room")
# Translators: The name of a quiz's host, who has not given one.
HOST_NAME = gettext_noop("Host")


def in_english(function: Callable[P, T]) -> Callable[P, T]:
    """And in the site's time zone, whoever's request calls it."""

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        with translation.override(settings.LANGUAGE_CODE), timezone.override(None):
            return function(*args, **kwargs)

    return wrapper


def translate_name(name: str, texts: Iterable[str]) -> str:
    """If one of `texts` made this stored name. Its placeholders' values are translated too."""
    for text in texts:
        pattern = re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+)", re.escape(text))
        if found := re.fullmatch(pattern, name):
            return gettext(text) % {key: gettext(each) for key, each in found.groupdict().items()}
    return name
