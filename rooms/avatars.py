"""The characters that players choose from. rooms/static/rooms/avatars.svg has their pictures."""

from zlib import crc32

from django.utils.translation import gettext_lazy as _

AVATARS = {
    "fox": _("Fox"),
    "panda": _("Panda"),
    "frog": _("Frog"),
    "cat": _("Cat"),
    "owl": _("Owl"),
    "penguin": _("Penguin"),
    "koala": _("Koala"),
    "pig": _("Pig"),
    "rabbit": _("Rabbit"),
    "lion": _("Lion"),
    "octopus": _("Octopus"),
    "robot": _("Robot"),
    "ghost": _("Ghost"),
    "alien": _("Alien"),
    "chick": _("Chick"),
    "axolotl": _("Axolotl"),
}


def default_avatar(seed: str) -> str:
    return list(AVATARS)[crc32(seed.encode()) % len(AVATARS)]
