"""The simulation, which docs/simplecity-model.md explains. All of it is whole numbers."""

from simplecity.rules.city import City, RuleError, SavedCity
from simplecity.rules.grid import Area
from simplecity.rules.outlook import Hint
from simplecity.rules.zones import Zone

__all__ = ["Area", "City", "Hint", "RuleError", "SavedCity", "Zone"]
