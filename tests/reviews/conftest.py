from dataclasses import replace
from string import ascii_lowercase, digits

import pandas as pd
import pytest

from engine.core.calendar import Calendar
from engine.core.region import Region

START = pd.Timestamp("2025-03-01")


def build_region(reviews, days=8, spots=("lake", "temple")):
    """A region with flat counts, and reviews given as (day from the first count, spot, text, rating)."""
    cells = pd.MultiIndex.from_product([pd.date_range(START, periods=days), spots], names=["date", "spot_id"])
    region = Region.from_tables(cells.to_frame(index=False).assign(visitors=100.0), Calendar("CN"))
    table = pd.DataFrame(reviews, columns=region.reviews.columns)
    table["date"] = START + pd.to_timedelta(table.date, unit="D")
    table = table.astype(region.reviews.dtypes).sort_values("date", kind="stable", ignore_index=True)
    return replace(region, reviews=table)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENICAST_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def save_tiny_model(folder, seed=0, kind="bert"):
    """A one-layer model with random weights, which reads letter by letter."""
    import torch
    import transformers

    letters = [*ascii_lowercase, *digits]
    words = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 24, "intermediate_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(words), pad_token_id=1, max_position_embeddings=66, **sizes
    )
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))
