"""A sheet as it was saved. Each distinct text is held once, so it is cleaned and parsed once."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.inputs.words import MONTHS
from engine.inputs.writing import FORMULA


class Look(IntEnum):
    BLANK = 0
    NUMBER = 1
    DATE = 2
    TIME = 3
    TEXT = 4


BATCH = 200_000
# In bytes. A longer text is neither a number nor a date.
LONGEST_VALUE = 64

_MONTH = rf"({'|'.join(MONTHS)})[^\d\s]*"
_DAY = r"\d{1,2}(st|nd|rd|th|er)?"
_GAP = r"([-/.,\s]|of|de)*"
_DATES = (
    r"(\d{1,4}|元)\s*[-/.年년]\s*\d{1,2}\s*[-/.月월]\s*\d{1,4}",
    r"(19|2\d)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])(\d{4}|\d{6})?",
    rf"({_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY}[-/.,\s]){_GAP}\d{{2,4}}",
    rf"\d{{4}}{_GAP}{_MONTH}{_GAP}{_DAY}",
)
# The first pattern that matches decides.
_LOOKS = {
    Look.BLANK: r"[-–—―ー/.?*x×]*|n/?a|n\.a\.?|nan|nat|null|none|missing|no data|#[a-z/0]+[!?]?"
    "|无|暂无|欠測|없음",
    Look.DATE: rf"([^\d\s#_-]+\s*)?({'|'.join(_DATES)})(\D.*)?",
    Look.NUMBER: r"[-+−(]?[.,]?\d[\d.,'’ ]*(e[-+]?\d+)?[-)]?",
    Look.TIME: r"([上下]午|午[前後]|오[전후])?\s*\d{1,2}(:\d\d|[時时点시]|h\d*\b|\s*[ap]m\b).*",
}
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True)
class Grid:
    """`cells` [row, column] points into `texts` and `looks`. Within a column, equal texts have equal codes.

    Code 0 is the empty cell. `separator` is that of a text file.
    """

    sheet: str
    cells: np.ndarray
    texts: pa.Array
    looks: np.ndarray
    separator: str | None = None

    @classmethod
    def from_columns(cls, sheet: str, columns: list[pa.ChunkedArray], separator: str | None = None) -> Self:
        """Empties `columns` as it goes, to free their memory."""
        cells = np.empty((len(columns), len(columns[0])), np.int32)
        # Short columns share their texts, while a long one is enough to hold at a time.
        step = 1 if cells.shape[1] > BATCH else len(columns)
        texts, looks = [pa.array([""], pa.large_string())], [np.zeros(1, np.int8)]
        for start in range(0, len(cells), step):
            codes, own = _encode([columns.pop(0) for _ in range(step)])
            filled = pc.not_equal(own, "").to_numpy(zero_copy_only=False)
            places = (np.arange(len(own), dtype=np.int32) + sum(map(len, texts))) * filled
            cells[start : start + step] = places[codes].reshape(step, -1)
            texts.append(own)
            looks += [_looks(own[first : first + BATCH]) for first in range(0, len(own), BATCH)]
            pa.default_memory_pool().release_unused()
        return cls(sheet, cells.T, pa.concat_arrays(texts), np.concatenate(looks), separator)

    def row(self, number: int) -> list[str]:
        return self.texts.take(self.cells[number]).to_pylist()

    def plain(self, codes: np.ndarray) -> pa.Array:
        """These texts in lower case, with ordinary digits and marks."""
        return _plain(self.texts.take(codes))

    def says(self, pattern: str, cells: np.ndarray) -> np.ndarray:
        """Whether each cell's plain text holds `pattern`."""
        used = np.zeros(len(self.texts), bool)
        used[cells] = True
        codes = np.flatnonzero(used)
        used[codes] = matches(self.plain(codes), pattern)
        return used[cells]


def _encode(columns: list[pa.ChunkedArray]) -> tuple[np.ndarray, pa.Array]:
    chunks = [chunk.cast(pa.large_string()) for column in columns for chunk in column.chunks]
    raw = pc.dictionary_encode(pa.chunked_array(chunks, pa.large_string()).fill_null(""))
    codes, texts = np.concatenate([chunk.indices for chunk in raw.chunks]), raw.chunks[-1].dictionary
    if not matches(texts, r"[^ -~]|^[' =]| $").any():
        return codes, texts
    clean = pc.dictionary_encode(pc.utf8_trim_whitespace(_where(texts, r"[^ -~]|^['=]", _clean)))
    return clean.indices.to_numpy()[codes], clean.dictionary


def _plain(texts: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return pc.ascii_lower(texts)
    return pc.utf8_lower(_where(texts, r"[^ -~]", lambda text: unicodedata.normalize("NFKC", text)))


def _looks(texts: pa.Array) -> np.ndarray:
    looks = np.full(len(texts), Look.TEXT, np.int8)
    short = np.flatnonzero(pc.binary_length(texts).to_numpy() <= LONGEST_VALUE)
    plain = _plain(texts.take(short))
    for look, pattern in _LOOKS.items():
        found = matches(plain, f"^(?:{pattern})$")
        looks[short[found]] = look
        short, plain = short[~found], plain.filter(~found)
    return looks


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _where(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    chosen = pc.match_substring_regex(texts, pattern)
    changed = pa.array(map(change, texts.filter(chosen).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, chosen, changed)


def _clean(text: str) -> str:
    if text.startswith("'") and re.match(FORMULA, text):
        text = text[1:]
    # Exports write ="007" to stop a spreadsheet from dropping the zeros.
    elif guarded := re.fullmatch(r'="([^"]*)"', text):
        text = guarded[1]
    text = text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))
