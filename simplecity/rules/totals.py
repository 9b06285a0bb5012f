"""The city's totals at one moment."""

from simplecity.rules.economy import Market
from simplecity.rules.grid import Layer
from simplecity.rules.roads import DistrictMap
from simplecity.rules.zones import FACTORY, HOME, SHOP


class Totals:
    def __init__(self, district_map: DistrictMap, sizes: Layer) -> None:
        size_of = list(sizes).__getitem__
        self.districts = [
            Market(
                sum(map(size_of, tiles[HOME])),
                sum(map(size_of, tiles[SHOP])),
                sum(map(size_of, tiles[FACTORY])),
            )
            for tiles in district_map.districts
        ]
        self.overall = Market(*map(sum, zip(*self.districts, strict=True)))
        self.employed = sum(district.employed for district in self.districts)
