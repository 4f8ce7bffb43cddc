"""Draws methods.png, beside this file, from generated images."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import rimline


def drifting_disc(method):
    y, x = np.mgrid[-64:64, -64:64]
    image = 60 * (np.hypot(x, y) < 40) + 0.6 * x + np.random.default_rng(0).normal(0, 5, x.shape)
    return image, rimline.Grower(image, method=method), [(104, 64), (102, 76)]


def deep_notch(criterion):
    image = np.random.default_rng(0).normal(0, 12, (200, 100))
    image[20:190, 15:85] += 100
    image[20:160, 40:60] -= 100
    return image, rimline.Wire(image, criterion=criterion), [(20, 20), (39, 20), (60, 20)]


def main():
    scenes = {
        "supervised": drifting_disc,
        "semi-supervised": drifting_disc,
        "traditional": deep_notch,
        "normalized": deep_notch,
    }
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    panels = figure.subplots(1, 4, width_ratios=[2, 2, 1, 1])
    for axes, (variant, scene) in zip(panels, scenes.items(), strict=True):
        image, tracer, clicks = scene(variant)
        for click in clicks:
            tracer.click(click)
        axes.imshow(image, cmap="gray")
        axes.plot(*tracer.outline.polyline.T, color="red", linewidth=1.2)
        axes.plot(*np.transpose(clicks), "o", color="yellow", markersize=4)
        axes.set_title(variant)
        axes.set_axis_off()
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=90)


if __name__ == "__main__":
    main()
