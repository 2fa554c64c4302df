"""Train the shipped models: `python -m classifier.mouse.starter`."""

import multiprocessing
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click
from tqdm import tqdm

from classifier.learning.model_file import save_model
from classifier.mouse import shipped
from classifier.mouse.starter.detector_data import detector_example
from classifier.mouse.starter.types_data import type_examples

T = TypeVar("T")

_DETECTOR_SCENES, _DETECTOR_EPOCHS = 2400, 6
_TYPE_SCENES, _TYPE_EPOCHS = 3000, 8


@click.command()
@click.option("--only", type=click.Choice(["detector", "types"]), help="Train one of the two.")
@click.option("--seed", default=0, show_default=True)
@click.option("--scale", default=1.0, show_default=True, help="Share of the usual simulated audio.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=shipped.FOLDER)
def main(only: str | None, seed: int, scale: float, out: Path) -> None:
    """Train the detector and the starter model from the seeded simulator."""
    out.mkdir(parents=True, exist_ok=True)
    if only != "types":
        examples = _simulated(detector_example, (seed, 0), _DETECTOR_SCENES * scale)
        from classifier.mouse.starter.detector_model import train_detector

        model = train_detector(examples, epochs=_DETECTOR_EPOCHS, seed=seed)
        save_model(model, out / shipped.DETECTOR_FILE)
    if only != "detector":
        scenes = _simulated(type_examples, (seed, 1), _TYPE_SCENES * scale)
        from classifier.mouse.starter.types_model import train_starter

        model = train_starter(scenes, epochs=_TYPE_EPOCHS, seed=seed)
        save_model(model, out / shipped.STARTER_FILE)
        click.echo(f"On simulated calls that it didn't train on: {model.manifest.metrics}")


def _simulated(
    make: Callable[[tuple[int, ...]], T], seed: tuple[int, int], count: float
) -> list[T]:
    """Each scene has a seed of its own, so the number of cores makes no difference."""
    seeds = [(*seed, index) for index in range(max(round(count), 3))]
    with multiprocessing.get_context("spawn").Pool() as pool:  # TensorFlow doesn't survive a fork.
        return list(tqdm(pool.imap(make, seeds, 8), "Simulating", len(seeds), disable=None))


if __name__ == "__main__":
    main()
