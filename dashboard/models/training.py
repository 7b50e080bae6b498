"""The forms that start training and the encoding of reviews."""

from contextlib import suppress
from itertools import cycle

import numpy as np
import streamlit as st

from dashboard import state
from dashboard.models import jobs
from dashboard.models.names import DESCRIPTIONS, ONE_DAY
from engine.core.errors import InputError
from engine.core.run import choose_device
from engine.forecasters.base import DEFAULT_MODEL
from engine.jobs.tasks import Encoding, Testing, Training
from engine.jobs.tuning import KNOBS, defaults
from engine.reviews.encoding import has_text

DEVICES = {"auto": "The best there is", "cpu": "Processor", "cuda": "NVIDIA GPU", "mps": "Apple GPU"}


def show() -> None:
    region = state.source().region
    texts = int(has_text(region).sum())
    left, right = st.columns([2, 1]) if texts else (st.container(), st.empty())
    caption = "New counts need no retraining. Retrain every few months, or when you add a new kind of data."
    with left, st.card("Retrain", icon=":material/model_training:", caption=caption):
        _form()
    if texts:
        encoded = 0 if region.embeddings is None else int((~np.isnan(region.embeddings[:, 0])).sum())
        with right, st.card("Review texts", icon=":material/reviews:"):
            st.progress(min(encoded / texts, 1.0), f"{encoded:,} of {texts:,} are encoded")
            if encoded < texts:
                st.caption(
                    "Until a language model has read them, star ratings stand in. It is downloaded once, "
                    "about 500 MB, and runs on this machine. Training and testing do this first."
                )
                jobs.button("Encode the reviews", Encoding())


def _form() -> None:
    model = st.segmented_control(
        "Model", list(KNOBS), default=DEFAULT_MODEL, required=True, key="retrain-model"
    )
    st.caption(DESCRIPTIONS[model])
    with st.container(horizontal=True, gap="medium"):
        test = st.checkbox("Test it on past days first", True, help="This trains it twice.")
        use = st.checkbox("Use it when it is ready", model not in ONE_DAY, key=f"retrain-use-{model}")
    with st.container(horizontal=True):
        buttons = st.container(horizontal=True, width="content")
        with st.popover("Settings", icon=":material/tune:", type="tertiary"):
            left, right = st.columns(2)
            device = left.selectbox(
                "Device", _devices(), format_func=DEVICES.__getitem__, key="retrain-device"
            )
            seed = right.number_input("Seed", 0, 2**32 - 1, help="The same seed gives the same model.")
            settings = _changed_settings(model)
    with buttons:
        training = Training(model=model, settings=settings, test=test, use=use)
        jobs.button("Train", training, primary=True, seed=seed, device=device)
        jobs.button("Only test", Testing(model=model, settings=settings), seed=seed, device=device)


def _changed_settings(model: str) -> dict[str, float]:
    settings = {}
    for (path, default), column in zip(defaults(model).items(), cycle(st.columns(2))):
        knob, number = KNOBS[model][path], type(default)
        value = column.number_input(
            knob.label,
            number(knob.least),
            number(knob.most),
            default,
            step=1 if number is int else default / 10,
            format="%d" if number is int else "%g",
            key=f"retrain-{model}-{path}",
        )
        if value != default:
            settings[path] = value
    return settings


def _devices() -> list[str]:
    present = []
    for name in DEVICES:
        with suppress(InputError):
            choose_device(name)
            present.append(name)
    return present
