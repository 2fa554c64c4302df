"""The compact CNN that sorts call images. Importing this imports TensorFlow."""

from classifier.learning.quiet_keras import keras
from classifier.mouse.call_image import FREQUENCY_STEPS, TIME_STEPS

layers = keras.layers

_CONVOLUTIONS = ((16, 5, 2), (32, 3, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (96, 3, 2))
"""Filters, kernel size and stride."""


def build_trunk() -> keras.Model:
    """From a call image, 0 to 255, to 96 numbers that describe its shape."""
    image = keras.Input((TIME_STEPS, FREQUENCY_STEPS))
    x = layers.Reshape((TIME_STEPS, FREQUENCY_STEPS, 1))(layers.Rescaling(1 / 255)(image))
    for filters, size, stride in _CONVOLUTIONS:
        x = layers.Conv2D(filters, size, strides=stride, padding="same", use_bias=False)(x)
        x = layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x))
    _, times, frequencies, _ = x.shape
    when = layers.Flatten()(layers.MaxPool2D((1, frequencies))(x))
    where = layers.Flatten()(layers.MaxPool2D((times, 1))(x))
    x = layers.Dropout(0.15)(layers.Concatenate()([when, where]))
    return keras.Model(image, layers.Dense(96, activation="relu")(x))


def with_head(trunk: keras.Model, classes: int) -> keras.Model:
    """The trunk, followed by a logit for each class."""
    return keras.Model(trunk.input, layers.Dense(classes)(trunk.output))


def for_export(network: keras.Model, *, temperature: float) -> keras.Model:
    """Calibrated probabilities in place of the logits, and the trunk's numbers as an embedding."""
    scaled = layers.Rescaling(1 / temperature)(network.output)
    return keras.Model(network.input, [layers.Softmax()(scaled), network.layers[-1].input])
