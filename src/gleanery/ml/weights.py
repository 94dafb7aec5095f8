"""A model is a folder of files of plain arrays. They hold no pickles, so loading one runs no code."""

from __future__ import annotations

import os
import zipfile
from collections.abc import Callable, Mapping
from math import exp
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from gleanery.errors import InputError

Model = TypeVar("Model")

FORMAT = 1


def model_file(model: Path | None, shipped: Path) -> Path:
    """The user's own file of that name, in the folder `model` or else GLEANERY_MODEL; or the one that we ship."""
    folder = model or os.environ.get("GLEANERY_MODEL")
    if not folder:
        return shipped
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: no such model folder. `gleanery train` writes one.")
    own = Path(folder, shipped.name)
    return own if own.exists() else shipped


def save_arrays(path: Path, **arrays: Any) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, format=FORMAT, **arrays)


def load_arrays(path: Path, build: Callable[[Mapping[str, Any]], Model]) -> Model:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise InputError(f"{path}: this model was saved by a newer Gleanery. Upgrade to use it.")
            return build(arrays)
    except FileNotFoundError:
        raise InputError(f"{path}: no such model file. `gleanery train` writes one.") from None
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a model that `gleanery train` wrote ({error}).") from None


def sigmoid(score: float) -> float:
    return 1 / (1 + exp(-max(-30.0, min(30.0, score))))
