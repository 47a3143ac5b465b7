"""The pixels of a sensor_msgs/Image. cv_bridge is built against the system's NumPy and OpenCV, which are not ours."""

from typing import Any

import cv2
import numpy as np

from ...learner.percepts import Picture

# Each encoding's channels, bytes in a channel, and conversion to BGR.
ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    "bgr8": (3, 1, None),
    "8UC3": (3, 1, None),
    "rgb8": (3, 1, cv2.COLOR_RGB2BGR),
    "bgra8": (4, 1, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, 1, cv2.COLOR_RGBA2BGR),
    "mono8": (1, 1, cv2.COLOR_GRAY2BGR),
    "8UC1": (1, 1, cv2.COLOR_GRAY2BGR),
    "bgr16": (3, 2, None),
    "rgb16": (3, 2, cv2.COLOR_RGB2BGR),
    "mono16": (1, 2, cv2.COLOR_GRAY2BGR),
    "uyvy": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "yuyv": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
    "yuv422_yuy2": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
    "bayer_rggb8": (1, 1, cv2.COLOR_BayerRGGB2BGR),
    "bayer_bggr8": (1, 1, cv2.COLOR_BayerBGGR2BGR),
    "bayer_gbrg8": (1, 1, cv2.COLOR_BayerGBRG2BGR),
    "bayer_grbg8": (1, 1, cv2.COLOR_BayerGRBG2BGR),
}


def fault(image: Any) -> str | None:
    """Why `pixels` could not read it. This costs nothing, as most frames are never read."""
    if image.encoding not in ENCODINGS:
        return f'the encoding "{image.encoding}" is not known; publish one of {", ".join(ENCODINGS)}'
    channels, depth, _ = ENCODINGS[image.encoding]
    size = f"{image.width}x{image.height} {image.encoding}"
    if min(image.width, image.height) < 2 or (channels == 2 and image.width % 2):
        return f"no picture can be {size}; check the publisher"
    if image.step < image.width * channels * depth or len(image.data) != image.step * image.height:
        return f"{len(image.data)} bytes in rows of {image.step} are not {size}; check the publisher"
    return None


def pixels(image: Any) -> Picture:
    channels, depth, conversion = ENCODINGS[image.encoding]
    rows = np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)[:, : image.width * channels * depth]
    high_bytes = rows[:, 0 if image.is_bigendian else depth - 1 :: depth]
    picture = np.ascontiguousarray(high_bytes).reshape(image.height, image.width, channels)
    return picture if conversion is None else cv2.cvtColor(picture, conversion)
