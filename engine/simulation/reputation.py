"""Simulated reputation shocks, the late reviews that show them, and the visitors that they cost."""

import numpy as np
import pandas as pd

from engine.core.trailing import fading_sum, shift
from engine.simulation.recipe import Dice, Recipe, stated

POSTED_NEXT = 0.5
MOST_REVIEWS = 500_000
# For each topic, two ways to praise and two ways to complain.
PHRASES = np.array(
    [
        [
            ["No queue at the gate, we walked straight in.", "入园很顺利，几乎不用排队。"],
            ["We queued for two hours to get in.", "排队两个小时，人挤人。"],
        ],
        [
            ["Tickets are good value for a whole day out.", "门票不贵，很划算。"],
            ["Tickets and food are badly overpriced.", "门票太贵，吃的也贵，不值。"],
        ],
        [
            ["The scenery is beautiful, with wonderful views.", "风景非常美，拍照很好看。"],
            ["Scaffolding hid the views, a real disappointment.", "到处在施工，没什么风景可看。"],
        ],
        [
            ["The staff were friendly and helpful.", "工作人员热情，服务很周到。"],
            ["The staff were rude and would not help.", "工作人员态度很差，没人管。"],
        ],
        [
            ["The grounds and toilets were spotless.", "园区和厕所都很干净。"],
            ["Litter everywhere and the toilets were filthy.", "垃圾遍地，厕所很脏。"],
        ],
        [
            ["Easy to reach, with plenty of parking.", "交通方便，停车也容易。"],
            ["Parking was chaos and the bus never came.", "停车太难，接驳车等不到。"],
        ],
    ],
    object,
)


def draw_mood(recipe: Recipe) -> np.ndarray:
    """How far the sentiment of each day's visitors is from the spot's usual, [day, spot]."""
    dice = Dice(recipe, "mood")
    mood = 0.04 * dice.drift(30, 0.1)
    for _ in range(dice.poisson(dice.uniform(2, 6) * recipe.spots * recipe.days / 365)):
        mood[dice.span(4, 25), dice.integers(recipe.spots)] += dice.choice([-1, -1, -1, 0.3]) * dice.uniform(
            0.4, 1.4
        )
    return np.clip(mood, -1.4, 0.4)


def as_posted(mood: np.ndarray) -> np.ndarray:
    """The mood of the reviews that appear each day, which come from visits over the days before."""
    return (1 - POSTED_NEXT) * fading_sum(mood, POSTED_NEXT)


def reputation_effect(recipe: Recipe, posted: np.ndarray) -> np.ndarray:
    """People plan from what was posted in the last few days, so reviews lead visits."""
    dice = Dice(recipe, "reputation")
    strength = stated(recipe.reputation_effect, dice.chance(0.5) * dice.uniform(0.1, 0.6))
    return dice.around(strength, 0.2) * 0.4 * fading_sum(shift(posted, 1, 0), 0.6)


def draw_reviews(recipe: Recipe, mood: np.ndarray, dates: pd.DatetimeIndex, spots: pd.Index) -> pd.DataFrame:
    dice = Dice(recipe, "reviews")
    rate = stated(recipe.reviews_a_day, min(dice.scale(0.3, 6), MOST_REVIEWS / mood.size))
    written = dice.poisson(dice.around(rate, 0.4), mood.shape)
    visit, spot = np.divmod(np.repeat(np.arange(mood.size), written.ravel()), recipe.spots)
    posted = visit + dice.geometric(1 - POSTED_NEXT, len(visit)) - 1
    usual = dice.uniform(0.45, 0.7, recipe.spots)
    feeling = usual[spot] + mood[visit, spot] + dice.normal(0, 0.35, len(visit))
    rating = np.clip(np.round(3 + 2 * feeling), 1, 5)

    # During a shock, the complaints are about one thing.
    topic = dice.integers(len(PHRASES), size=len(visit))
    topic = np.where(mood[visit, spot] < -0.3, (spot + visit // 60) % len(PHRASES), topic)
    text = PHRASES[topic, (feeling < 0.1).astype(int), dice.integers(2, size=len(visit))]
    kept = np.flatnonzero(posted < recipe.days)
    kept = kept[np.argsort(posted[kept], kind="stable")]
    columns = {
        "date": dates[posted[kept]],
        "spot_id": spots[spot[kept]],
        "text": text[kept],
        "rating": rating[kept],
    }
    return pd.DataFrame(columns).astype({"text": "str"})
