"""Give a region its review embeddings, encoding each text once."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.core.run import Progress, Run
from engine.reviews.cache import EmbeddingCache, digest
from engine.reviews.examples import read_examples

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# An interrupted run loses one part at most.
PART_TEXTS = 1024
# A head and a PCA from a few stray texts would misread the rest, so stars serve until this share is encoded.
ENOUGH_ENCODED = 0.5


def choose_encoder(encoder: str | None = None) -> str:
    """The hub name or folder to use: the one given, else `SCENICAST_ENCODER`, else the default."""
    return encoder or os.environ.get("SCENICAST_ENCODER") or DEFAULT_ENCODER


def identify(encoder: str) -> str:
    """The name that embeddings and readers go by. A folder's changes whenever its files do."""
    folder = Path(encoder)
    if not folder.is_dir():
        return encoder
    files = [path for path in sorted(folder.glob("[!.]*")) if path.is_file()]
    stamp = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{folder.resolve().name}@{digest(str(stamp)).hex()}"


def with_cached_embeddings(region: Region, encoder: str | None = None) -> Region:
    """`region` with what is already encoded, and NaN rows for the rest. It never loads a model."""
    name, written = identify(choose_encoder(encoder)), has_text(region).sum()
    found = EmbeddingCache(name).read(region.reviews.text) if written else None
    if found is None or (~np.isnan(found[:, 0])).sum() < ENOUGH_ENCODED * written:
        return replace(region, embeddings=None, encoder=None)
    return replace(region, embeddings=found, encoder=name)


def with_embeddings(region: Region, run: Run, encoder: str | None = None) -> Region:
    """`region` with every review text encoded. The model is loaded, or downloaded, only if one is missing.

    Raises `hub.EncoderUnavailable` if it cannot be had: say so, and go on with `with_cached_embeddings`.
    """
    encoder, texts = choose_encoder(encoder), region.reviews.text[has_text(region)]
    cache = EmbeddingCache(identify(encoder))
    missing = cache.missing(pd.concat([read_examples().text, texts]))
    if len(texts) and len(missing):
        from engine.reviews.text_encoder import TextEncoder

        model, done = TextEncoder.load(encoder, run), 0
        for start in range(0, len(missing), PART_TEXTS):
            part = missing.iloc[start : start + PART_TEXTS]
            vectors = np.empty((len(part), model.channels), np.float32)
            for rows, batch in model.batches(part.tolist()):
                vectors[rows] = batch
                done += len(rows)
                run.report(Progress("Encoding reviews", done, len(missing)))
            cache.write(part, vectors)
    return with_cached_embeddings(region, encoder)


def has_text(region: Region) -> np.ndarray:
    """Whether each review says anything; one that does not is never encoded."""
    return (region.reviews.text.fillna("").str.strip() != "").to_numpy()
