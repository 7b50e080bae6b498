import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from engine.reviews.wording import BITS, score_wording

WEIGHTS = np.random.default_rng(0).normal(size=2**BITS).astype(np.float32)


@given(st.lists(st.none() | st.text(max_size=12), max_size=5))
def test_a_text_scores_the_same_whatever_its_neighbours(texts):
    alone = [score_wording(WEIGHTS, pd.Series([text], dtype="str"))[0] for text in texts]
    assert score_wording(WEIGHTS, pd.Series(texts, dtype="str")).tolist() == alone
