import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

from engine.core.run import Run
from engine.reviews import encoding, text_encoder
from engine.reviews.encoding import with_cached_embeddings, with_embeddings
from engine.reviews.examples import read_examples
from engine.reviews.hub import EncoderUnavailable
from tests.reviews.conftest import build_region, save_tiny_model

pytestmark = pytest.mark.usefixtures("empty_cache")


def numbered(count):
    return build_region([(0, "lake", f"review {number}", 4) for number in range(count)])


def count_encoded(region, model):
    heard = []
    with_embeddings(region, Run(report=heard.append), model)
    return heard[-1].done if heard else 0


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize(("precision", "tolerance"), [(torch.float32, 1e-3), (torch.bfloat16, 2e-2)])
def test_batched_embeddings_match_one_text_at_a_time(tmp_path, monkeypatch, kind, precision, tolerance):
    monkeypatch.setattr(text_encoder, "_precision", lambda device: precision)
    folder = save_tiny_model(tmp_path / "model", kind=kind)
    texts = ["fine", "a very long queue " * 500, "good view", "fine"]
    region = with_embeddings(build_region([(0, "lake", text, 4) for text in texts]), Run(), folder)
    plain = transformers.pipeline("feature-extraction", folder, device="cpu")
    limits = {"truncation": True, "max_length": 64}
    means = np.array([np.mean(tokens[0], axis=0) for tokens in plain(texts, tokenize_kwargs=limits)])
    assert region.embeddings == pytest.approx(means / np.linalg.norm(means, axis=1)[:, None], abs=tolerance)


def test_adding_50_reviews_encodes_50(tiny_model):
    assert count_encoded(numbered(100), tiny_model) == 100 + len(read_examples())
    assert count_encoded(numbered(150), tiny_model) == 50
    assert count_encoded(numbered(150), tiny_model) == 0


def test_an_interrupted_run_resumes(tiny_model, monkeypatch):
    def interrupt(progress):
        if progress.done > 200:
            raise KeyboardInterrupt

    monkeypatch.setattr(encoding, "PART_TEXTS", 100)
    with pytest.raises(KeyboardInterrupt):
        with_embeddings(numbered(300), Run(report=interrupt), tiny_model)
    assert with_cached_embeddings(numbered(300), tiny_model).embeddings is None
    assert count_encoded(numbered(300), tiny_model) == 300 + len(read_examples()) - 200


def test_new_and_blank_reviews_get_nan_rows(tiny_model):
    old = [(0, "lake", "good", 5), (0, "lake", " ", 5), (0, "lake", None, 5), (0, "lake", "bad", 1)]
    before = with_embeddings(build_region(old), Run(), tiny_model)
    morning = with_cached_embeddings(build_region([*old, (1, "lake", "new", 3)]), tiny_model)
    assert np.isnan(morning.embeddings[:, 0]).tolist() == [False, True, True, False, True]
    assert np.array_equal(morning.embeddings[:4], before.embeddings, equal_nan=True)


def test_a_damaged_cache_is_encoded_again(tiny_model, empty_cache):
    before = with_embeddings(numbered(5), Run(), tiny_model)
    for path in empty_cache.rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:300])
    assert np.array_equal(with_embeddings(numbered(5), Run(), tiny_model).embeddings, before.embeddings)


def test_a_retrained_folder_is_another_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENICAST_ENCODER", save_tiny_model(tmp_path / "model"))
    first = with_embeddings(numbered(5), Run())
    save_tiny_model(tmp_path / "model", seed=1)
    assert with_cached_embeddings(first).embeddings is None
    assert with_embeddings(first, Run()).encoder != first.encoder


def test_a_region_without_texts_needs_no_model(tmp_path):
    assert with_embeddings(build_region([(0, "lake", "", 4)]), Run(), str(tmp_path)).embeddings is None


@pytest.mark.parametrize("lost", ["tokenizer.json", "model.safetensors", "config.json", "tensors"])
def test_an_incomplete_model_is_refused(tiny_model, tmp_path, lost):
    folder = Path(shutil.copytree(tiny_model, tmp_path / "model"))
    if lost == "tensors":
        save_file({"other": torch.zeros(1)}, folder / "model.safetensors")
    else:
        (folder / lost).unlink()
    with pytest.raises(EncoderUnavailable, match="is not available"):
        with_embeddings(numbered(1), Run(), str(folder))


def test_reading_cached_reviews_loads_no_heavy_library(tiny_model):
    with_embeddings(numbered(1), Run(), tiny_model)
    script = f"""
import sys
from engine.reviews import encoding, reader, topics
from tests.reviews.conftest import build_region
region = encoding.with_cached_embeddings(build_region([(0, "lake", "review 0", None)]), {tiny_model!r})
assert topics.assign_topics(region, reader.ReviewReader().scores(region)).sentiment.notna().all()
assert not {{"torch", "transformers", "sklearn", "huggingface_hub"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
