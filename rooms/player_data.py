"""Data that an app keeps for players. Each app registers its own from its AppConfig.

Signing in needs no hook: every row with a foreign key to the guest is handed to the account.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, kw_only=True)
class PlayerData:
    """Both functions take a `Player`, which cannot be imported before the apps are loaded."""

    # In the download of a player's data, the key of what `export` returns.
    key: str
    # Its player may be an unsaved guest.
    export: Callable[[Any], object]
    # Runs in the transaction that deletes a player, also from the admin, before their rows go.
    erase: Callable[[Any], None] = lambda player: None
    # For the page that confirms the deletion.
    deletion_warning: StrOrPromise = ""
    # Included in the profile page.
    profile_template: str = ""


_registered: dict[str, PlayerData] = {}


def register_player_data(data: PlayerData) -> None:
    _registered[data.key] = data


def all_player_data() -> list[PlayerData]:
    return list(_registered.values())
