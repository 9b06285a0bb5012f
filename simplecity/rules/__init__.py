"""The simulation, which docs/simplecity-model.md explains. It uses only integers."""

from simplecity.rules.change import Change
from simplecity.rules.city import City, RuleError, SavedCity
from simplecity.rules.grid import Area
from simplecity.rules.growth import Hint
from simplecity.rules.zones import Zone

__all__ = ["Area", "Change", "City", "Hint", "RuleError", "SavedCity", "Zone"]
