"""Changes to a PNG picture: smaller, narrower, and for the dark theme."""

import io

import numpy as np
from PIL import Image

EXACT_COLOURS = 64


def opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("RGB")


def packed(picture: Image.Image) -> bytes:
    """A PNG in 256 colours, at well under half the size. The commonest colours stay exact.

    Pillow's own choice of colours would tint a flat grey band blue.
    """
    from scipy.spatial import KDTree  # slow to load, and building the site seldom needs it

    as_numbers = np.asarray(picture.convert("RGBA")).view(np.uint32)[:, :, 0]
    numbers, places, counts = np.unique(as_numbers, return_inverse=True, return_counts=True)
    colours = numbers.view(np.uint8).reshape(-1, 4)[:, :3]
    commonest = colours[np.argsort(-counts, kind="stable")[:EXACT_COLOURS]]
    spread = Image.fromarray(colours[None].copy()).quantize(256 - EXACT_COLOURS).getpalette()
    palette = np.concatenate([commonest, np.array(spread, np.uint8).reshape(-1, 3)])
    _, nearest = KDTree(palette).query(colours)
    indexed = Image.fromarray(nearest.astype(np.uint8)[places].reshape(as_numbers.shape))
    indexed.putpalette(palette.tobytes())
    file = io.BytesIO()
    indexed.save(file, "PNG", optimize=True)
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
