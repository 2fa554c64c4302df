"""Which model and settings a proposal came from."""

import hashlib
from functools import lru_cache
from typing import Any

import msgspec

from annotator.models import Provenance
from classifier.learning.model_file import Model


def provenance_of(model: Model | None, settings: msgspec.Struct) -> Provenance:
    """The row for a model and settings, with the defaults written out."""
    return find_or_create(
        model_title=model.manifest.title if model else "",
        model_digest=_model_digest(model) if model else "",
        settings=msgspec.to_builtins(settings),
    )[0]


def find_or_create(
    *, model_title: str, model_digest: str, settings: dict[str, Any]
) -> tuple[Provenance, bool]:
    """Projects share the row, so its digest is worked out here and never taken on trust."""
    fields = {"model_title": model_title, "model_digest": model_digest, "settings": settings}
    digest = hashlib.sha256(msgspec.json.encode(fields, order="sorted")).hexdigest()
    return Provenance.objects.get_or_create(digest=digest, defaults=fields)


@lru_cache(maxsize=4)
def _model_digest(model: Model) -> str:
    digest = hashlib.sha256(msgspec.json.encode(model.manifest, order="sorted"))
    for name in sorted(model.graphs):
        digest.update(model.graphs[name].onnx)
    for name in sorted(model.arrays):
        digest.update(model.arrays[name].tobytes())
    return digest.hexdigest()
