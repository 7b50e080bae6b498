"""Download an encoder from the Hugging Face hub."""

import io
from typing import Any

from engine.core.errors import InputError
from engine.core.run import Progress, Reporter

ANSWER_SECONDS = 10


class EncoderUnavailable(InputError):
    """The encoder cannot be downloaded or loaded. Star ratings can still give the sentiment."""


def unavailable(name: str, cause: Exception | str) -> EncoderUnavailable:
    reason = (str(cause).strip() or type(cause).__name__).splitlines()[0].rstrip(".")
    return EncoderUnavailable(
        f'The text encoder "{name}" is not available ({reason}). '
        "Check its name and the connection, or set SCENICAST_ENCODER to a folder with the model."
    )


def download(name: str, report: Reporter) -> None:
    """Put the model's settings, vocabulary and one copy of its weights in the hub's local cache."""
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import httpx, tqdm

    class Bar(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings | {"disable": False, "file": io.StringIO()})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(Progress("Downloading the text encoder", int(self.n), int(self.total or self.n or 1)))

    try:
        # Downloads retry for minutes, whereas this one question fails at once on a machine that is offline.
        listed = model_info(name, timeout=ANSWER_SECONDS).siblings or []
        for file in _needed([file.rfilename for file in listed if "/" not in file.rfilename]):
            hf_hub_download(name, file, tqdm_class=Bar)
    except HFValidationError:
        raise unavailable(name, "there is no such folder") from None
    except (OSError, ValueError, RuntimeError, httpx.HTTPError) as error:
        raise unavailable(name, error) from error


def _needed(files: list[str]) -> list[str]:
    """The weights come last, so that an interrupted download never looks whole."""
    weights = [file for file in files if file.endswith(".safetensors")]
    older = [file for file in files if file.startswith("pytorch_model")]
    return [file for file in files if file.endswith((".json", ".txt", ".model"))] + (weights or older)
