"""From the bytes of a text file to UTF-8."""

import re

import charset_normalizer

from engine.core.errors import InputError
from engine.inputs.options import Options
from engine.inputs.words import role_of

# What Windows saves in each of these countries. Elsewhere it is mostly cp1252.
CODE_PAGES = {
    "gb18030": "CN SG",
    "cp932": "JP",
    "cp949": "KR",
    "cp950": "TW HK MO",
    "cp1250": "PL CZ SK HU SI HR RO",
    "cp1251": "RU UA BG BY RS KZ",
    "cp1253": "GR",
    "cp1254": "TR",
    "cp874": "TH",
}
UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_32")
SAMPLE_BYTES = 2**20


def decode(name: str, content: bytes, options: Options) -> bytes:
    """The same text in UTF-8."""
    try:
        content = content.decode(options.encoding or _encoding(content, options.country)).encode()
    except UnicodeError, LookupError:
        raise InputError(
            f"{name} is not a table in a known format and encoding. Save it as xlsx or as CSV in UTF-8, "
            "or name its encoding with --encoding."
        ) from None
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")


def typed_text(name: str, content: bytes, country: str | None = None) -> str:
    """A file that was typed in an editor, with plain spaces and line ends."""
    try:
        text = decode(name, content, Options(country=country)).decode()
    except InputError:
        raise InputError(f"{name} is not a text file. Save it as plain text.") from None
    return re.sub(r"\r\n?", "\n", text.replace("\xa0", " "))


def _encoding(content: bytes, country: str | None) -> str:
    """A few names fit several code pages, so the one that spells known headers or suits the country wins."""
    local = next((page for page, users in CODE_PAGES.items() if country in users.split()), "cp1252")

    def merit(match: charset_normalizer.CharsetMatch) -> tuple[bool, int, bool]:
        cells = set(re.split(r'[\t;|,"\r\n]', content[:2000].decode(match.encoding, "ignore")))
        known = sum(not cell.isascii() and role_of(cell) is not None for cell in cells)
        unicode = match.encoding == "utf_8" or match.bom
        return (
            unicode,
            known,
            local in match.could_be_from_charset and (bool(country) or _is_western(content)),
        )

    found = charset_normalizer.from_bytes(
        content, cp_isolation=[*UNICODE, "cp1252", *CODE_PAGES], threshold=100, preemptive_behaviour=False
    )
    return max(found, key=merit).encoding if found else "utf_8"


def _is_western(content: bytes) -> bool:
    """Accented letters stand among plain ones, where other scripts make whole words of high bytes."""
    return not re.search(rb"[\x80-\xff]{3}|[\x81-\x90\xa5\xaf\xb3\xb9\xbf\xf8][a-z]", content[:SAMPLE_BYTES])
