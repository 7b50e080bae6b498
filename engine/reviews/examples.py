"""The built-in example reviews, which anchor sentiment and topics for any encoder."""

import tomllib
from functools import cache
from importlib import resources

import numpy as np
import pandas as pd

from engine.reviews.cache import EmbeddingCache


@cache
def read_topics() -> dict[str, dict]:
    """For each topic's name, its `words` and its examples of `praise` and `complaint`."""
    return tomllib.loads(resources.files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))


@cache
def read_examples() -> pd.DataFrame:
    """`topic`, `text` and `sentiment`, which is 1 or -1."""
    rows = [
        (name, text, sentiment)
        for name, topic in read_topics().items()
        for kind, sentiment in (("praise", 1.0), ("complaint", -1.0))
        for text in topic[kind]
    ]
    return pd.DataFrame(rows, columns=["topic", "text", "sentiment"])


def example_embeddings(encoder: str | None) -> np.ndarray | None:
    """A row for each example. They are encoded ahead of an encoder's first reviews; until then, None."""
    found = EmbeddingCache(encoder).read(read_examples().text) if encoder else None
    return None if found is None or np.isnan(found).any() else found
