"""A model on disk: a folder with versioned JSON and a safetensors file. Neither can run code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from engine.core.errors import InputError

FORMAT = 1


def write_model(
    folder: Path, name: str, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {key: np.array(array, order="C") for key, array in arrays.items()}, folder / "weights.safetensors"
    )
    text = json.dumps({"format": FORMAT, "model": name, **description}, indent=1)
    (folder / "model.json").write_text(text + "\n", encoding="utf-8")


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} holds no readable model ({error}). Train it again.") from None
    if description["format"] > FORMAT:
        raise InputError(f"{folder} was saved by a newer Scenicast. Upgrade, or train the model again.")
    return description


def read_arrays(folder: Path) -> dict[str, np.ndarray]:
    try:
        return load_file(folder / "weights.safetensors")
    except (OSError, SafetensorError) as error:
        raise InputError(f"{folder} holds no readable weights ({error}). Train the model again.") from None


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Name the arrays of one part of a model apart from those of the others."""
    return {f"{prefix}.{key}": array for key, array in arrays.items()}


def part(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Undo `prefixed`."""
    return {
        key.removeprefix(f"{prefix}."): array for key, array in arrays.items() if key.startswith(f"{prefix}.")
    }
