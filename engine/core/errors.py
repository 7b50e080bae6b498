"""The one error that users see."""

from collections.abc import Iterable


class InputError(Exception):
    """Something that the user can put right. The message says where, what and what to do."""


def unknown(name: str, known: Iterable[str], what: str) -> str:
    """Say that `name` is not one of `what`, and suggest the closest that is."""
    from rapidfuzz import fuzz, process, utils

    close = process.extractOne(
        name, list(known), scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=60
    )
    return f'"{name}" is not one of {what}.' + (f' Did you mean "{close[0]}"?' if close else "")
