"""The part of a large region that lies around one spot."""

from engine.core.geo import nearest_spots
from engine.core.region import Region


def surroundings(region: Region, spot_id: str, neighbours: int) -> Region:
    """That spot, and then its nearest `neighbours`."""
    nearest = nearest_spots(region.spots, neighbours)[0][region.spot_ids.get_loc(spot_id)]
    return region.select([spot_id, *region.spot_ids[nearest]])
