"""Encoded texts on disk, by encoder and text hash. The texts themselves are not stored."""

import hashlib
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.folders import cache_folder, written_whole

# Raise it with any change to the vectors or to the files.
FORMAT = 1


@dataclass(frozen=True)
class EmbeddingCache:
    """A folder of parts, written whole and never changed, so that jobs can share it and be cut short."""

    encoder: str

    @property
    def folder(self) -> Path:
        name = re.sub(r"[^\w-]", "-", self.encoder)[-60:]
        return cache_folder() / f"embeddings-v{FORMAT}" / f"{name}-{digest(self.encoder).hex()}"

    def missing(self, texts: pd.Series) -> pd.Series:
        """The distinct `texts` that are not here yet."""
        texts = texts.drop_duplicates()
        stored = [np.array(part["key"]) for part in self._parts()]
        return texts[~pd.Index(_keys(texts)).isin(np.concatenate(stored))] if stored else texts

    def read(self, texts: pd.Series) -> np.ndarray | None:
        """[text, channel] in half precision, NaN for a text that is not here; None if the cache is empty."""
        if not self.folder.is_dir():
            return None
        codes, keys = pd.factorize(_keys(texts))
        wanted, found = pd.Index(keys), None
        for part in self._parts():
            if found is None:
                found = np.full((len(wanted), part["vector"].shape[1]), np.nan, np.float16)
            rows = wanted.get_indexer(pd.Index(part["key"]))
            found[rows[rows >= 0]] = part["vector"][rows >= 0]
        return None if found is None else found[codes]

    def write(self, texts: pd.Series, vectors: np.ndarray) -> None:
        part = np.empty(len(texts), [("key", "<i8"), ("vector", "<f2", vectors.shape[1:])])
        part["key"], part["vector"] = _keys(texts), vectors
        self.folder.mkdir(parents=True, exist_ok=True)
        with written_whole(self.folder / f"{uuid.uuid4().hex}.npy") as draft:
            np.save(draft, part)

    def _parts(self) -> Iterator[np.ndarray]:
        for path in sorted(self.folder.glob("*.npy")):
            try:
                yield np.load(path, mmap_mode="r")
            except ValueError, EOFError:
                # Cut short by a power cut: its texts count as missing, and are encoded again.
                continue


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _keys(texts: pd.Series) -> np.ndarray:
    return np.frombuffer(b"".join(map(digest, texts.fillna("").tolist())), "<i8")
