from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rooms.catalogue import options, sources
from rooms.catalogue.models import Release
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.package import Package
from rooms.forms import LimitField, RoomForm


def form_for(release: Release) -> type[RoomForm]:
    fewest, most = release.min_players, release.max_players

    class CatalogueRoomForm(RoomForm):
        limit = LimitField(min_value=fewest, max_value=most, initial=most)
        if fewest == most:
            limit.disabled, limit.widget = True, forms.HiddenInput()

        def options(self) -> dict[str, Any]:
            return {
                options.RELEASE: release.key,
                options.VERSION: release.version,
                options.MIN_PLAYERS: fewest,
            }

    return CatalogueRoomForm


class AddGameForm(forms.Form):
    file = forms.FileField(
        label=_("Zip file"),
        required=False,
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
        help_text=_("The built game, with index.html and gamesite.json."),
    )
    address = forms.CharField(
        label=_("Or an address"),
        required=False,
        widget=forms.URLInput({"class": "vURLField"}),
        help_text=_("Of a game on another web server, with gamesite.json beside its page."),
    )

    def read(self) -> Package:
        """Raises BadGameError."""
        file, address = self.cleaned_data["file"], self.cleaned_data["address"]
        if bool(file) == bool(address):
            raise BadGameError(_("Give either a zip file or an address."))
        return sources.from_upload(file) if file else sources.from_address(address)
