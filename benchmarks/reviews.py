"""Speed and accuracy of review encoding, and the speed of alignment.

    python benchmarks/reviews.py [DATASET_FOLDER ...] [--compare]

Without a folder it times the built-in examples. `--compare` scores three encoders on each folder instead.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import transformers
from sklearn.metrics import roc_auc_score

from engine.core.calendar import Calendar
from engine.core.region import Region
from engine.core.run import Run
from engine.inputs.folder import read_folder
from engine.nn.review_pooling import ReviewPooling
from engine.reviews.alignment import ReviewWindows, daily_sentiment
from engine.reviews.encoding import DEFAULT_ENCODER, with_embeddings
from engine.reviews.examples import read_examples
from engine.reviews.head import fit_head, star_scores
from engine.reviews.reader import CHANNELS, ReviewReader
from engine.reviews.text_encoder import LONGEST_TOKENS, TextEncoder

ENCODERS = (
    DEFAULT_ENCODER,
    "nlptown/bert-base-multilingual-uncased-sentiment",
    "FacebookAI/xlm-roberta-base",
)
TIMED_TEXTS = 300
COMPARED_OF_A_CLASS = 150


def seconds(work: Callable[[], object], repeats: int = 2) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def auc(stars: np.ndarray, scores: np.ndarray) -> float:
    """Bad (1-2 stars) against good (4-5)."""
    clear = np.abs(stars) >= 0.5
    return roc_auc_score(stars[clear] > 0, scores[clear])


def encoding_rate(encoder: TextEncoder, texts: list[str]) -> float:
    return len(texts) / seconds(lambda: list(encoder.batches(texts)))


def encoding_speed(texts: pd.Series) -> dict[str, float]:
    sample = texts.sample(min(TIMED_TEXTS, len(texts)), random_state=0).tolist()
    encoder = TextEncoder.load(DEFAULT_ENCODER, Run(device="cpu"))
    plain = transformers.pipeline("feature-extraction", DEFAULT_ENCODER, device="cpu")
    limits = {"truncation": True, "max_length": LONGEST_TOKENS}
    ours = encoding_rate(encoder, sample)
    theirs = len(sample) / seconds(lambda: plain(sample, tokenize_kwargs=limits, return_tensors=True))
    full = encoding_rate(replace(encoder, model=plain.model), sample)
    return {
        "reviews/s": ours,
        "pipeline/s": theirs,
        "ratio": ours / theirs,
        "ratio in float32": full / theirs,
    }


def accuracy(region: Region) -> dict[str, float]:
    """On the later 30% of the reviews: fitted on the days before them, and with no ratings at all."""
    region = with_embeddings(region, Run())
    history = region.until(region.reviews.date.iloc[int(0.7 * len(region.reviews))] - pd.Timedelta(days=1))
    later, readers = slice(len(history.reviews), None), (ReviewReader.fit(history), ReviewReader())
    fitted, unrated = (auc(star_scores(region)[later], reader.scores(region)[later]) for reader in readers)
    return {"AUC": fitted, "AUC, no ratings": unrated}


def compare(region: Region, encoder: str) -> dict[str, float]:
    """On bad and good reviews from the earlier 70%; the fitted head is cross-validated in five folds."""
    earlier = region.reviews.iloc[: int(0.7 * len(region.reviews))]
    classes = (earlier[earlier.rating <= 2], earlier[earlier.rating >= 4])
    sample = pd.concat(part.sample(frac=1, random_state=0).head(COMPARED_OF_A_CLASS) for part in classes)
    region = with_embeddings(replace(region, reviews=sample.sort_index()), Run(), encoder)
    stars = star_scores(region)
    scores, folds = np.zeros(len(stars)), np.arange(len(stars)) % 5
    for held in (folds == fold for fold in range(5)):
        scores[held] = fit_head(region, ~held).scores(region, held)
    timed = earlier.text.sample(min(100, len(earlier)), random_state=0).tolist()
    return {
        "reviews": len(stars),
        "AUC": auc(stars, scores),
        "AUC, no ratings": auc(stars, ReviewReader().scores(region)),
        "reviews/s": encoding_rate(TextEncoder.load(encoder, Run(device="cpu")), timed),
    }


def alignment_speed(reviews: int, spots: int, days: int) -> dict[str, float]:
    """Milliseconds, on random embeddings as wide as the default encoder's."""
    rng = np.random.default_rng(0)
    dates, ids = pd.date_range("2020-01-01", periods=days), [f"spot {number}" for number in range(spots)]
    cells = pd.MultiIndex.from_product([dates, ids], names=["date", "spot_id"]).to_frame(index=False)
    table = cells.iloc[np.sort(rng.integers(len(cells), size=reviews))].reset_index(drop=True)
    region = replace(
        Region.from_tables(cells.assign(visitors=1.0), Calendar("CN")),
        reviews=table.assign(
            text=np.resize(read_examples().text.to_numpy(), reviews), rating=rng.integers(1, 6, reviews)
        ),
        embeddings=rng.random((reviews, 384), np.float32),
    )
    reader, pooling = ReviewReader.fit(region), ReviewPooling(CHANNELS, 8)
    scores = reader.scores(region)

    @torch.no_grad()
    def pool(span: pd.DatetimeIndex) -> None:
        windows = ReviewWindows.build(region, span)
        pooling(torch.from_numpy(reader.reduce(region, windows.reviews)), windows)

    steps = {
        "scores": partial(reader.scores, region),
        "daily sentiment": partial(daily_sentiment, region, scores),
        "pool all days": partial(pool, dates),
        "pool 56 days": partial(pool, dates[-56:]),
    }
    return {name: 1000 * seconds(step, 3) for name, step in steps.items()}


def show(title: str, rows: dict) -> None:
    print(f"{title}\n{pd.DataFrame(rows).T.round(3).to_string()}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--compare", action="store_true")
    arguments = parser.parse_args()
    regions = {folder.name: read_folder(folder) for folder in arguments.folders}
    if arguments.compare:
        show(
            "Encoders", {(name, e): compare(region, e) for name, region in regions.items() for e in ENCODERS}
        )
        return
    if regions:
        show("Sentiment", {name: accuracy(region) for name, region in regions.items()})
    texts = {name: region.reviews.text for name, region in regions.items()} or {
        "examples": read_examples().text
    }
    show(
        f"Encoding, {torch.get_num_threads()} threads",
        {name: encoding_speed(part) for name, part in texts.items()},
    )
    sizes = ((10_000, 10, 750), (1_000_000, 200, 1800))
    show("Alignment, ms", {f"{size[0]:,} reviews": alignment_speed(*size) for size in sizes})


if __name__ == "__main__":
    main()
