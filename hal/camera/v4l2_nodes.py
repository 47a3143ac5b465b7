"""The machine's V4L2 cameras, asked directly, because OpenCV neither lists them nor says why one fails."""

import os
import struct
from dataclasses import dataclass
from fcntl import ioctl
from pathlib import Path

from ..device import DeviceError
from ..nodes import node_error

DEV = Path("/dev")
VIDIOC_QUERYCAP, VIDIOC_REQBUFS = 0x80685600, 0xC0145608
CAPABILITY = struct.Struct("16s32s32sIII12x")
CAN_STREAM_VIDEO = 0x04000001  # V4L2_CAP_STREAMING | V4L2_CAP_VIDEO_CAPTURE
NEEDS_A_PIPELINE = 0x20000000  # V4L2_CAP_IO_MC: it gives nothing until libcamera or media-ctl has set it up
IMAGE_PROCESSORS = (b"bcm2835-isp", b"pispbe")  # a Raspberry Pi's: they give only what a program has put in
NO_BUFFERS = struct.pack("III8x", 0, 1, 1)  # of type VIDEO_CAPTURE, in memory MMAP


@dataclass(frozen=True)
class VideoNode:
    path: Path  # by a name that survives replugging, where udev gives one
    name: str
    usb: bool
    works_alone: bool

    @property
    def identity(self) -> str:
        """The link's name holds the maker, the model and any serial number."""
        return f"v4l2:{self.path.name if self.path.parent.name == 'by-id' else self.name}"


def describe(path: Path) -> VideoNode | None:
    """None for a node that gives no pictures, such as a camera's second node, or a Raspberry Pi's codecs."""
    _, card, bus, _, _, capabilities = CAPABILITY.unpack(_ioctl(path, VIDIOC_QUERYCAP, bytes(CAPABILITY.size)))
    if capabilities & CAN_STREAM_VIDEO != CAN_STREAM_VIDEO:
        return None
    links = [*sorted(DEV.glob("v4l/by-id/*")), *sorted(DEV.glob("v4l/by-path/*"))]
    stable = next((link for link in links if link.resolve() == path.resolve()), path)
    alone = not (capabilities & NEEDS_A_PIPELINE or card.startswith(IMAGE_PROCESSORS))
    return VideoNode(stable, card.split(b"\0")[0].decode(errors="replace"), bus.startswith(b"usb"), alone)


def require_free(path: Path) -> None:
    """Asking for no buffers changes nothing, and is refused while another program streams."""
    _ioctl(path, VIDIOC_REQBUFS, NO_BUFFERS)


def survey() -> tuple[list[VideoNode], list[DeviceError]]:
    """The cameras in the kernel's order, and why any node could not be asked."""
    cameras, problems = [], []
    for path in sorted(DEV.glob("video[0-9]*"), key=lambda path: (len(path.name), path.name)):
        try:
            if (camera := describe(path)) and camera.works_alone:
                cameras.append(camera)
        except DeviceError as error:
            problems.append(error)
    return cameras, problems


def _ioctl(path: Path, request: int, argument: bytes) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            return ioctl(descriptor, request, argument)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise node_error(path, error) from error
