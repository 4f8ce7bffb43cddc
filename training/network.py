"""The scorer's U-Net, and its way into the wheel."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import torch
from onnxruntime import quantization
from torch import nn

from rimline.appearance.scorer import INPUTS

OUTPUTS = 13  # 8 headings, the side of each of a cell's 4 pixels, and which side is inside


class Layer(nn.Module):
    """Convolution, batch norm and ReLU. The kernel is kept as a matrix, which Muon needs."""

    def __init__(self, inputs, outputs, size=3, stride=1):
        super().__init__()
        self.shape, self.stride = (outputs, size, size, inputs), stride
        self.matrix = nn.Parameter(
            torch.randn(outputs, inputs * size**2) / (inputs * size**2) ** 0.5
        )
        self.norm = nn.BatchNorm2d(outputs, momentum=0.02)

    def forward(self, x):
        kernel = self.matrix.view(self.shape).permute(0, 3, 1, 2)
        x = nn.functional.conv2d(x, kernel, None, self.stride, self.shape[1] // 2)
        return self.norm(x).relu_()


class Residual(Layer):
    def __init__(self, width):
        super().__init__(width, width)

    def forward(self, x):
        return x + super().forward(x)


class Scorer(nn.Module):
    def __init__(self):
        super().__init__()
        a, b, c, d = 32, 48, 80, 112
        self.down = nn.ModuleList(
            [
                Layer(INPUTS, a, size=1),
                nn.Sequential(Layer(a, b, stride=2), Residual(b)),
                nn.Sequential(Layer(b, c, stride=2), Residual(c)),
                nn.Sequential(Layer(c, d, stride=2), Residual(d), Residual(d), Residual(d)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(*widths, 1) for widths in ((d, c), (c, b), (b, a))])
        self.up = nn.ModuleList(
            [*(nn.Sequential(Residual(n), Residual(n)) for n in (c, b)), Layer(a, a)]
        )
        self.head = nn.Linear(a, OUTPUTS)
        self.head.bias.data[:8] = -4.5

    def forward(self, x):
        skips = []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = stage(skip + _doubled(narrow(x)))
        return self.head(x.permute(0, 2, 3, 1))


def _doubled(x):
    """Each cell as four. ONNX Runtime does this ten times as fast as its own Resize."""
    count, width, rows, columns = x.shape
    x = x.permute(0, 2, 3, 1)
    for axis in (3, 2):
        x = torch.cat([x, x], axis)
    return x.reshape(count, 2 * rows, 2 * columns, width).permute(0, 3, 1, 2)


def export(network, examples, path):
    """As 8-bit integers, which run over twice as fast. The examples set each layer's range."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(
            network.eval(),
            examples[:1],
            exact,
            input_names=["clues"],
            output_names=["scores"],
            dynamic_axes={"clues": {2: "rows", 3: "columns"}, "scores": {1: "rows", 2: "columns"}},
            opset_version=17,
            dynamo=False,
        )
        quantization.quant_pre_process(exact, exact, skip_symbolic_shape=True)  # folds batch norms
        feed = ({"clues": example[None].numpy()} for example in examples)
        quantization.quantize_static(
            exact,
            path,
            SimpleNamespace(get_next=lambda: next(feed, None)),
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=["/head/MatMul", "/head/Add"],  # for sub-pixel positions
            extra_options={"CalibMovingAverage": True},
        )
