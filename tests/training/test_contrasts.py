import numpy as np
import torch

from engine.features.calendar import calendar_signals
from engine.features.view import Signals
from engine.forecasters.dsgat import Dsgat
from engine.reviews.reader import ReviewReader
from engine.simulation import Recipe, World
from engine.training.contrasts import DAYS_AHEAD, Contrast

DAYS = 200
WORLD = World.draw(Recipe(3, DAYS + DAYS_AHEAD, country="FR", leisure=0.8, disruptions=False))


def draw(seed):
    region = WORLD.to_region()
    mood = Signals().mood(region, ReviewReader())
    return Contrast.draw(WORLD, region, mood, DAYS - 1, np.random.default_rng(seed))


def test_the_two_panels_share_their_past_and_only_touched_days_count():
    # Not a draw that frees the day after the origin, which would give the origin a free evening.
    contrast = draw(1)
    torch.testing.assert_close(contrast.before.past, contrast.after.past, atol=1e-3, rtol=0)
    calendar = slice(1, 1 + len(calendar_signals(WORLD.calendar.days(WORLD.dates))))
    untouched = (contrast.before.ahead == contrast.after.ahead)[..., calendar].all(-1)
    assert untouched.any()
    assert contrast.missed[untouched].isnan().all()
    assert contrast.missed[~untouched].isfinite().any()


def test_joined_contrasts_cost_what_the_network_adds_to_each_beyond_the_truth():
    network, contrasts = Dsgat().network.shared, [draw(0), draw(1)]
    with torch.no_grad():
        misses = [(network(each.after) - network(each.before))[..., 1] - each.missed for each in contrasts]
        loss = Contrast.join(contrasts).loss(network)
    torch.testing.assert_close(loss, torch.cat(misses).abs().nanmean(), rtol=1e-3, atol=0)
