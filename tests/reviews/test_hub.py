"""Downloads, from a stand-in for the hub on localhost."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from engine.core.run import Run
from engine.reviews.hub import EncoderUnavailable
from engine.reviews.text_encoder import TextEncoder

COMMIT = "c" * 40


@pytest.fixture
def hub(tiny_model, tmp_path, monkeypatch):
    files = {path.name: path.read_bytes() for path in Path(tiny_model).iterdir()}
    listed = [*files, "pytorch_model.bin", "modeling.py", "onnx/config.json"]
    info = {"id": "acme/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in listed]}
    files["tiny"] = json.dumps(info).encode()
    state = SimpleNamespace(asked=[], up=True)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.asked.append(name := self.path.split("?")[0].rsplit("/", 1)[1])
            body = files.get(name, b"") if state.up else b""
            self.send_response(200 if body else 503)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", address)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    yield state
    server.shutdown()
    server.server_close()


def test_a_model_is_downloaded_once_with_progress(hub, tiny_model):
    heard = []
    assert TextEncoder.load("acme/tiny", Run(report=heard.append)).channels == 24
    assert heard[-1].done == heard[-1].total == (Path(tiny_model) / "model.safetensors").stat().st_size
    assert not {"pytorch_model.bin", "modeling.py"} & set(hub.asked)
    hub.asked.clear()
    TextEncoder.load("acme/tiny", Run())
    assert hub.asked == []


def test_a_hub_that_is_down_is_asked_once(hub):
    hub.up = False
    with pytest.raises(EncoderUnavailable, match=r'"acme/tiny" is not available \(.*503'):
        TextEncoder.load("acme/tiny", Run())
    assert hub.asked.count("tiny") == 1 and "config.json" not in hub.asked


def test_a_job_can_be_stopped_during_the_download(hub):
    class Stopped(Exception):
        pass

    def stop(progress):
        raise Stopped

    with pytest.raises(Stopped):
        TextEncoder.load("acme/tiny", Run(report=stop))


def test_a_mistyped_folder_is_not_looked_up_on_the_hub(hub, tmp_path):
    with pytest.raises(EncoderUnavailable, match="no such folder"):
        TextEncoder.load(str(tmp_path / "modle"), Run())
    assert hub.asked == []
