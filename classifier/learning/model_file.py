"""A trained model, and the file that holds it.

The file is a zip of `manifest.json`, ONNX graphs (`NAME.onnx`) and arrays (`NAME.npy`). Nothing in
it is pickled, so loading one runs none of its author's code.
"""

import io
import tempfile
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from classifier.errors import ModelError
from classifier.learning.graph import Graph

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 2 << 30

_MANIFEST = "manifest.json"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """What a model is, and how it came to be."""

    format_version: int = FORMAT_VERSION
    profile: str
    method: str
    title: str
    """What people are told the model is."""
    labels: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    settings: dict[str, Any] = {}
    training: dict[str, Any] = {}
    metrics: dict[str, Any] = {}


class _Version(msgspec.Struct):
    format_version: int


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    graphs: dict[str, Graph] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    def graph(self, name: str) -> Graph:
        if name not in self.graphs:
            raise ModelError(f"The model is incomplete: it has no {name}.onnx.")
        return self.graphs[name]


def save_model(model: Model, path: Path) -> None:
    """Write the file under its final name only once it is whole."""
    members = {_MANIFEST: msgspec.json.format(msgspec.json.encode(model.manifest))}
    members |= {f"{name}.onnx": graph.onnx for name, graph in model.graphs.items()}
    for name, array in model.arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder) / path.name
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date, so equal models make equal files.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        partial.replace(path)


def load_model(path: Path, *, profile: str) -> Model:
    """Read a model for `profile`; ModelError says why if the file isn't one."""
    try:
        with zipfile.ZipFile(path) as archive:
            model = _unpack(archive)
    except OSError as error:
        raise ModelError(f"The model can't be opened: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.DecodeError,
        EOFError,
        KeyError,
        MemoryError,
        RuntimeError,
        ValueError,
    ) as error:
        raise ModelError("This isn't a Callbox model file, or it is damaged.") from error
    if model.manifest.profile != profile:
        raise ModelError(f"This is a {model.manifest.profile} model, not a {profile} one.")
    return model


def _unpack(archive: zipfile.ZipFile) -> Model:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ModelError(f"The model unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB.")
    text = archive.read(_MANIFEST)
    if msgspec.json.decode(text, type=_Version).format_version > FORMAT_VERSION:
        raise ModelError("This model was made by a newer Callbox. Upgrade to use it.")
    model = Model(msgspec.json.decode(text, type=Manifest))
    for member in archive.namelist():
        name, _, kind = member.rpartition(".")
        if kind == "onnx":
            model.graphs[name] = Graph(archive.read(member))
        elif kind == "npy":
            model.arrays[name] = np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
    return model
