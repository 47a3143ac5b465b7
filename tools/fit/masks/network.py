"""The mask head, in torch. As in CondInst (Tian et al. 2020), each patch predicts a kernel that draws its own thing."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ....learner.vision.head import CELLS

WIDTH = 160
KERNEL = 32  # numbers that describe a pixel, and that a kernel weighs


class Conv(nn.Module):
    """Keeps its weights as a matrix, which Muon needs."""

    def __init__(self, before: int, after: int, size: int = 3, stride: int = 1, gain: float = 1.4) -> None:
        super().__init__()
        self.shape, self.stride = (after, size, size, before), stride
        self.weight = nn.Parameter(torch.randn(after, before * size**2) * gain / (before * size**2) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(after))

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight.view(self.shape).permute(0, 3, 1, 2)
        return F.conv2d(x, weight, self.bias, self.stride, self.shape[1] // 2)


def _normed(x: Tensor) -> Tensor:
    return F.layer_norm(x.permute(0, 2, 3, 1), (WIDTH,)).permute(0, 3, 1, 2)


def _doubled(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2.0, mode="nearest")


class ConvBlock(nn.Module):
    """A convolution for what is near, and perhaps attention for what is far."""

    def __init__(self, attends: bool) -> None:
        super().__init__()
        self.near, self.mix = Conv(WIDTH, WIDTH), Conv(WIDTH, WIDTH, 1, gain=0.4)
        self.far = nn.ModuleList([Conv(WIDTH, 3 * 128, 1, gain=1), Conv(128, WIDTH, 1, gain=0.4)] * attends)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.mix(F.relu(self.near(_normed(x))))
        if self.far:
            batch, _, rows, columns = x.shape
            parts = self.far[0](_normed(x)).permute(0, 2, 3, 1).reshape(batch, rows, columns, 3, 4, 32)
            sparse = parts[:, ::2, ::2].flatten(1, 2).permute(2, 0, 3, 1, 4)  # one patch in four is attended to
            asking = parts[:, :, :, 0].flatten(1, 2).transpose(1, 2)
            heard = F.scaled_dot_product_attention(asking, sparse[1], sparse[2]).transpose(1, 2)
            x = x + self.far[1](heard.reshape(batch, rows, columns, 128).permute(0, 3, 1, 2))
        return x


class Head(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.entry = Conv(features, WIDTH, 1, gain=1)
        self.stem = nn.ModuleList([Conv(3, 32, stride=2), Conv(32, 48, stride=2), Conv(48, WIDTH, stride=2, gain=0.5)])
        self.blocks = nn.Sequential(*(ConvBlock(attends) for attends in (False, True, False, True, False)))
        self.speak = nn.Sequential(Conv(WIDTH, WIDTH, 1), nn.ReLU(), Conv(WIDTH, 3 + 4 + KERNEL + 1, 1, gain=0.3))
        self.rise = nn.ModuleList([Conv(WIDTH, 4 * 48, 1, gain=1), Conv(48, 48), Conv(48, 32, 1), Conv(32, 32)])
        self.draw = Conv(32, KERNEL, 1, gain=0.7)

    def forward(self, features: Tensor, picture: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From standardised features and a picture of 8 pixels a patch, both with their channels last.

        For each patch: the log odds that it is on a thing, on a person, and that its mask is right; its thing's box,
        as left, top, right and bottom in patches; and its kernel. Then the numbers that describe each cell.
        """
        fine = F.relu(self.stem[0](picture.permute(0, 3, 1, 2) / 48 - 2.5))
        coarse = F.relu(self.stem[1](fine))
        x = _normed(self.blocks(self.entry(features.permute(0, 3, 1, 2)) + self.stem[2](coarse)))
        cells = F.relu(self.rise[1](F.relu(F.pixel_shuffle(self.rise[0](x), 2)) + coarse))
        cells = self.draw(F.relu(self.rise[3](F.relu(_doubled(self.rise[2](cells)) + fine))))
        said = self.speak(x).permute(0, 2, 3, 1)
        ones = torch.ones_like(said[..., 0])
        middles = torch.stack([ones.cumsum(2), ones.cumsum(1)], -1) - 0.5
        reach = (said[..., 3:7] + 1.2).clamp(max=4.5).exp() - 0.5
        boxes = torch.cat([middles - reach[..., :2], middles + reach[..., 2:]], -1)
        return said[..., :3], boxes, said[..., 7:], cells


class MaskDecoder(nn.Module):
    """Draws the masks of some kernels. A mask keeps to its box, and to the patches that predict the same box."""

    def __init__(self) -> None:
        super().__init__()
        self.gains = nn.Parameter(torch.tensor([0.3, 1.0]))

    def forward(self, kernels: Tensor, wanted: Tensor, boxes: Tensor, cells: Tensor) -> Tensor:
        """Log odds, as batch x kernels x rows x columns of cells. `wanted` has a box for each kernel."""
        batch, _, rows, columns = cells.shape
        odds = (kernels[..., :-1] @ cells.flatten(2)).reshape(batch, -1, rows, columns)
        accord = box_overlap(wanted[:, :, None, None], boxes[:, None]) - 0.5
        accord = F.interpolate(
            10 * self.gains[0] * accord + kernels[..., -1:, None], scale_factor=CELLS, mode="bilinear"
        )
        across, down = ((torch.ones_like(line).cumsum(0) - 0.5) / CELLS for line in (cells[0, 0, 0], cells[0, 0, :, 0]))
        wide, tall = (
            10 * self.gains[1] * F.relu(torch.maximum(low - along, along - high)) / (high - low + 1).clamp(min=1)
            for along, low, high in ((across, *wanted[..., 0::2].split(1, -1)), (down, *wanted[..., 1::2].split(1, -1)))
        )
        return odds + accord - wide[:, :, None] - tall[..., None]


def box_overlap(one: Tensor, other: Tensor) -> Tensor:
    left, top, right, bottom = one.unbind(-1)
    left2, top2, right2, bottom2 = other.unbind(-1)
    shared = F.relu(torch.minimum(right, right2) - torch.maximum(left, left2))
    shared = shared * F.relu(torch.minimum(bottom, bottom2) - torch.maximum(top, top2))
    areas = F.relu(right - left) * F.relu(bottom - top) + F.relu(right2 - left2) * F.relu(bottom2 - top2)
    return shared / (areas - shared + 1e-3)
