"""Changes to a PNG picture: smaller, narrower, and for the dark theme."""

import io

import numpy as np
from PIL import Image


def opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("RGB")


def packed(picture: Image.Image) -> bytes:
    """A PNG in 256 colours, which a chart does not miss, at well under half the size."""
    file = io.BytesIO()
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "PNG", optimize=True)
    return file.getvalue()


def narrowed(png: bytes, width: int) -> bytes:
    picture = opened(png)
    if picture.width <= width:
        return png
    picture.thumbnail((width, picture.height), Image.Resampling.BOX)
    return packed(picture)


def on_white(png: bytes) -> bool:
    """Whether it is a chart or a diagram, and not a scene with a background of its own."""
    pixels = np.asarray(opened(png))
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return bool(np.mean(edge.min(axis=1) > 250) > 0.8)


def for_the_dark(pixels: np.ndarray) -> np.ndarray:
    """RGB bytes with light and dark exchanged. Hues stay, so a caption's "orange" still holds."""
    colours = pixels.astype(np.int16)
    red, green, blue = np.moveaxis(colours, -1, 0)
    strongest = np.maximum(np.maximum(red, green), blue)
    weakest = np.minimum(np.minimum(red, green), blue)
    return (colours + (255 - strongest - weakest)[..., None]).astype(np.uint8)
