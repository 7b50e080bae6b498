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


_MONTH = rf"({'|'.join(MONTHS)})\pL*\.?"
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
    Look.DATE: rf"(\pL{{1,12}}[.,]{{0,2}}\s*)?({'|'.join(_DATES)})(\D.{{0,40}})?",
    Look.NUMBER: r"[-+−(]?[.,]?\d[\d.,'’ ]*(e[-+]?\d+)?[-)]?",
    Look.TIME: r"([上下]午|午[前後]|오[전후])?\s*\d{1,2}(:\d\d|[時时点시]|h\d*\b|\s*[ap]m\b).{0,20}",
}
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True)
class Grid:
    """`cells` [row, column] points into `texts`, `plain` (lower case, ordinary digits) and `looks`.

    Text 0 is the empty cell. `separator` is that of a text file.
    """

    sheet: str
    cells: np.ndarray
    texts: pa.Array
    plain: pa.Array
    looks: np.ndarray
    separator: str | None = None

    @classmethod
    def from_columns(cls, sheet: str, columns: list[pa.ChunkedArray], separator: str | None = None) -> Self:
        chunks = [chunk.cast(pa.large_string()) for column in columns for chunk in column.chunks]
        raw = pc.dictionary_encode(pa.chunked_array(chunks, pa.large_string()).fill_null("")).combine_chunks()
        texts = _where(raw.dictionary, r"[^ -~]|^'", _clean)
        texts = pc.dictionary_encode(
            pa.concat_arrays([pa.array([""], texts.type), pc.utf8_trim_whitespace(texts)])
        )
        cells = texts.indices.to_numpy()[1:][raw.indices.to_numpy()].reshape(len(columns), -1).T
        short = pc.utf8_slice_codeunits(texts.dictionary, 0, 200)
        plain = pc.utf8_lower(_where(short, r"[^ -~]", lambda text: unicodedata.normalize("NFKC", text)))
        found = [matches(plain, f"^(?:{pattern})$") for pattern in _LOOKS.values()]
        looks = np.select(found, [np.int8(look) for look in _LOOKS], np.int8(Look.TEXT))
        return cls(sheet, cells, texts.dictionary, plain, looks, separator)

    def row(self, number: int) -> list[str]:
        return self.texts.take(self.cells[number]).to_pylist()


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _where(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    chosen = pc.match_substring_regex(texts, pattern)
    changed = pa.array(map(change, texts.filter(chosen).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, chosen, changed)


def _clean(text: str) -> str:
    if text.startswith("'") and re.match(FORMULA, text):
        text = text[1:]
    text = text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))
