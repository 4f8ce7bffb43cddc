"""python -m training.train DATA --out scorer.onnx: train the scorer on one core."""

import argparse
import time
from collections import deque
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training import conventions, scans, scenes
from training.lessons import lesson, subjects_of
from training.network import Scorer, export
from training.photographs import photograph
from training.projections import radiograph

BATCH = 16
LESSONS_PER_SUBJECT = 22
COOLING = 0.7  # the share of the steps over which the learning rate falls to nothing


def batches(rng, data):
    shares = {
        photograph: 0.42,
        scenes.anatomy: 0.10,
        scenes.tissue: 0.09,
        radiograph: 0.05,
        conventions.heart: 0.05,
        conventions.lesion: 0.04,
        scenes.haze: 0.04,
        scenes.diagram: 0.04,
        partial(scans.liver, pairs=scans.load_livers(data)): 0.14,
        partial(scans.head, pairs=scans.load_heads(data)): 0.03,
    }
    pools = {make: deque(maxlen=int(1000 * share)) for make, share in shares.items()}
    credit = dict.fromkeys(shares, -150)
    while True:
        lessons = []
        for make in rng.choice(list(shares), BATCH, p=list(shares.values())):
            while credit[make] <= 0:
                fresh = list(subjects_of(*make(rng)))
                pools[make].extend(fresh)
                credit[make] += LESSONS_PER_SUBJECT * len(fresh)
            credit[make] -= 1
            lessons.append(lesson(rng, pools[make][rng.integers(len(pools[make]))]))
        yield lessons


def stacked(arrays):
    return torch.from_numpy(np.stack(list(arrays)))


def losses(scores, targets):
    near = 0.15 + targets[:, :8].amax(dim=1, keepdim=True)
    return torch.stack(
        [
            10 * cross_entropy(scores[:, :8], targets[:, :8]),
            2 * cross_entropy(scores[:, 8:12], targets[:, 8:12], near),
            0.05 * cross_entropy(scores[:, 12].mean(dim=(1, 2)), targets[:, 12, 0, 0]),
        ]
    )


def train(data, out, steps, checkpoint):
    network = Scorer().to(memory_format=torch.channels_last)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    matrices = [p for name, p in network.named_parameters() if name.endswith("matrix")]
    others = [p for name, p in network.named_parameters() if not name.endswith("matrix")]
    muon = torch.optim.Muon(matrices, weight_decay=0.01)
    adam = torch.optim.AdamW(others, weight_decay=0.01, fused=True)
    kept, first = (network, average, muon, adam), 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip(kept, states, strict=True):
            part.load_state_dict(state)

    source, recent, start = batches(np.random.default_rng(first), data), [], time.time()
    for step in range(first + 1, steps + 1):
        pace = min(1, step / 100, (steps - step + 1) / (COOLING * steps))
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = 0.008 * pace, 0.003 * pace
        lessons = next(source)
        inputs, targets = stacked(n.inputs for n in lessons), stacked(n.targets for n in lessons)
        with torch.autocast("cpu"):
            scores = network(inputs.to(torch.bfloat16, memory_format=torch.channels_last))
        scores = scores.permute(0, 3, 1, 2).to(torch.float32, memory_format=torch.contiguous_format)
        parts = losses(scores, targets)
        parts.sum().backward()
        for taught, odds in zip(lessons, scores.detach()[:, :8], strict=True):
            taught.note(odds.amax(dim=0).sigmoid().numpy())
        for optimiser in (muon, adam):
            optimiser.step()
            optimiser.zero_grad()
        recent.append(parts.detach().numpy())
        if step % 10 == 0:
            average.update_parameters(network)
        if step % 500 == 0 or step == steps:
            print(f"step {step}, {time.time() - start:.0f} s:", np.mean(recent, axis=0), flush=True)
            recent.clear()
            torch.save([step, *(part.state_dict() for part in kept)], checkpoint)
    export(average.module, stacked(n.inputs for _ in range(12) for n in next(source)), out)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds liver_ct/ and fetal_head_us/")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=150000)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    cv2.setNumThreads(0)
    train(args.data, args.out, args.steps, args.out.with_suffix(".checkpoint"))


if __name__ == "__main__":
    main()
