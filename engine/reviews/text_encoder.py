"""A pretrained BERT or RoBERTa model as a function from texts to vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from engine.core.run import Run, choose_device
from engine.reviews.hub import EncoderUnavailable, download, unavailable

LONGEST_TOKENS = 256
# More than those tokens can cover; it spares tokenising the rest of a very long text.
LONGEST_CHARACTERS = 16 * LONGEST_TOKENS
# A CPU is fastest on batches that fit its cache, a GPU on large ones.
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 512, 16_384


@dataclass(frozen=True)
class TextEncoder:
    """z_k of DSGAT-LSTM, Eq. 2-3: the mean of the last layer over a text's tokens, at unit length."""

    tokenizer: Any
    model: Any

    @classmethod
    def load(cls, name: str, run: Run) -> Self:
        """From a folder or the hub's local cache, else downloaded. A model's own code is never run."""
        device = choose_device(run.device)
        try:
            tokenizer, model = _read_model(name, _precision(device))
        except EncoderUnavailable:
            if Path(name).is_dir():
                raise
            download(name, run.report)
            tokenizer, model = _read_model(name, _precision(device))
        return cls(tokenizer, model.to(device).eval())

    @property
    def channels(self) -> int:
        return self.model.config.hidden_size

    def batches(self, texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Places in `texts`, and their vectors. Texts of like length go together, to spare padding."""
        # RoBERTa keeps two positions for itself.
        longest = min(LONGEST_TOKENS, self.model.config.max_position_embeddings - 2)
        clipped = [text[:LONGEST_CHARACTERS] for text in texts]
        tokens = self.tokenizer(clipped, truncation=True, max_length=longest)["input_ids"]
        budget = CPU_BATCH_TOKENS if self.model.device.type == "cpu" else GPU_BATCH_TOKENS
        waiting = np.argsort([-len(ids) for ids in tokens], kind="stable")
        while len(waiting):
            rows, waiting = np.split(waiting, [budget // len(tokens[waiting[0]])])
            yield rows, self._encode([torch.tensor(tokens[row]) for row in rows])

    @torch.inference_mode()
    def _encode(self, tokens: list[torch.Tensor]) -> np.ndarray:
        ids = pad_sequence(tokens, True, self.tokenizer.pad_token_id or 0).to(self.model.device)
        mask = pad_sequence([torch.ones_like(row) for row in tokens], True).to(self.model.device)
        hidden = self.model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        return torch.nn.functional.normalize((hidden * mask[..., None]).sum(1)).cpu().numpy()


def _precision(device: str) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.startswith("cuda"):
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def _read_model(name: str, precision: torch.dtype) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        model, loaded = transformers.AutoModel.from_pretrained(
            name, dtype=precision, output_loading_info=True, **local
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **local)
    except Exception as error:  # Each file format raises errors of its own, with no common base.
        raise unavailable(name, error) from error
    # transformers makes up whatever files lack, which would give plausible but meaningless vectors.
    if any("pooler" not in key for key in loaded["missing_keys"]):
        raise unavailable(name, "some of its weights are missing")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise unavailable(name, "its vocabulary is missing")
    if model.config.is_encoder_decoder or not hasattr(model.config, "max_position_embeddings"):
        raise unavailable(name, "it is not a BERT or RoBERTa model")
    return tokenizer, model
