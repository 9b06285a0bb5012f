"""Which lots the roads join. People work and shop only within their own district."""

from dataclasses import dataclass

from simplecity.rules.grid import Layer, neighbours
from simplecity.rules.zones import ROAD, Zone

# How many steps a lot may be from its road.
ROAD_REACH = 2
# A road network with fewer tiles than this serves no lot.
MIN_ROAD_TILES = 4
# The district of all tiles that no road serves.
OFF_ROAD = 0


@dataclass(frozen=True, slots=True)
class DistrictMap:
    district_of: list[int]
    # The tiles, by district and then by zone.
    districts: list[list[list[int]]]


def find_districts(zones: Layer, side: int) -> DistrictMap:
    """A district is a network of roads, and the tiles that are nearest to it."""
    beside = neighbours(side)
    district_of = [OFF_ROAD] * len(zones)
    networks = [each for each in road_networks(zones, side) if len(each) >= MIN_ROAD_TILES]
    for district, network in enumerate(networks, 1):
        for tile in network:
            district_of[tile] = district
    edge = [tile for network in networks for tile in network]
    for _step in range(ROAD_REACH):
        reached = []
        for tile in edge:
            for other in beside[tile]:
                if not district_of[other]:
                    district_of[other] = district_of[tile]
                    reached.append(other)
        edge = reached
    kinds = range(len(Zone))
    districts: list[list[list[int]]] = [[[] for _ in kinds] for _ in range(len(networks) + 1)]
    for tile, zone in enumerate(zones):
        districts[district_of[tile]][zone].append(tile)
    return DistrictMap(district_of, districts)


def road_networks(zones: Layer, side: int) -> list[list[int]]:
    beside, unseen, networks = neighbours(side), bytearray(zones), []
    start = 0
    while (start := unseen.find(ROAD, start)) >= 0:
        unseen[start] = 0
        network = [start]
        for tile in network:
            for other in beside[tile]:
                if unseen[other] == ROAD:
                    unseen[other] = 0
                    network.append(other)
        networks.append(network)
    return networks
