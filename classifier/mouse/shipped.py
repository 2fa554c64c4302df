"""The models that come with Callbox. `python -m classifier.mouse.starter` trains them."""

from functools import cache
from pathlib import Path

from classifier.learning.model_file import Model, load_model

FOLDER = Path(__file__).parent / "models"
DETECTOR_FILE = "detector.zip"
STARTER_FILE = "starter.zip"


@cache
def shipped_model(file: str) -> Model:
    return load_model(FOLDER / file, profile="mouse")
