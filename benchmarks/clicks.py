"""The clicks that simulated users need with the default Wire and Grower, and with their peers.

Each FOLDER holds images with a NAME.mask.png beside them. The cases take turns among the three
starting points. The peers get a window that suits the object and, for whole outlines, the farthest
point as their second click and the true order of their clicks. rimline gets the raw values.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed
from scipy.stats import mannwhitneyu

import rimline
from benchmarks.measuring import Meter, Timed, figure, print_table
from benchmarks.peers import PEERS, WholeOutline, windowed
from rimline.evaluation.cases import STARTS, Case, find_cases, load_case
from rimline.evaluation.measures import boundary_error, nearest
from rimline.evaluation.users import outline_user, wire_user

TASKS = {"wire": "Wire clicks (failures)", "outline": "Whole-outline clicks (failures)"}


class Remembering(Timed):
    """A grower that keeps each outline that its user looked at."""

    def __init__(self, grower):
        super().__init__(grower)
        self.seen = {}

    def close(self):
        self.seen[len(self.tool.clicks)] = outline = self.tool.close()
        return outline


def score(attempt, case):
    """The clicks, and whether the outline is still wrong after them."""
    error = boundary_error(attempt.outline.points, case.boundary)
    return len(attempt.clicks), error > case.tolerance


def peer_scores(case):
    picture = windowed(case)
    farthest = int(np.linalg.norm(case.boundary - case.boundary[0], axis=1).argmax())
    scores = {}
    for name, peer in PEERS.items():
        wire = peer(picture)
        scores["wire", name] = score(wire_user(wire, case), case)
        attempt = outline_user(WholeOutline(wire, case), case, second_place=farthest)
        scores["outline", name] = score(attempt, case)
    return scores


def doubt(outline, case):
    """Each point's confidence, whether it is wrong, and whether the suggested click's place is."""

    def wrong(points):
        return nearest(points, case.boundary)[0] > case.tolerance

    place = rimline.next_click(outline)
    return outline.confidence, wrong(outline.points), place and wrong(np.array([place]))[0]


def cut(case):
    """The object less a cap, so that its boundary has two corners and a side that does not show."""
    mask = case.mask
    heights = np.indices(mask.shape).sum(axis=0)
    return Case.of(case.name, case.image, mask & (heights < np.percentile(heights[mask], 85)))


def run(path, start, options):
    case = load_case(path)
    case = (cut(case) if options.cut else case).from_start(start)
    if options.tolerance:
        case = replace(case, scale=options.tolerance / case.tolerance)
    if options.enlarge != 1:
        case = case.enlarged(options.enlarge)
    rimline.warm_up()
    with Meter() as meter:
        wire, grower = Timed(rimline.Wire(case.image)), Remembering(rimline.Grower(case.image))
        attempts = {"wire": wire_user(wire, case), "outline": outline_user(grower, case)}
    found = {(task, "rimline"): score(attempt, case) for task, attempt in attempts.items()}
    if not options.no_peers:
        found |= Memory(options.cache, verbose=0).cache(peer_scores)(case)
    return found | {
        "previews": wire.times["preview"],
        "grower clicks": grower.times["click"][1:],  # the first has nothing to do
        "peak": meter.peak,
        "added": meter.peak - meter.before,
        "doubts": [doubt(outline, case) for outline in grower.seen.values()],
    }


def clicks_row(runs, task, tools):
    means, cells = [], []
    for tool in tools:
        clicks, failed = np.transpose([each[task, tool] for each in runs])
        means.append(clicks.mean())
        cells.append(f"{figure(means[-1])} ({failed.sum()})")
    return len(runs), *cells, means[0] / min(means[1:]) if means[1:] else None


def doubts_row(runs):
    doubts = [one for each in runs for one in each["doubts"]]
    sure, wrong = (np.concatenate([one[part] for one in doubts]) for part in (0, 1))
    pairs = int(wrong.sum()) * int((~wrong).sum())
    area = mannwhitneyu(sure[~wrong], sure[wrong]).statistic / pairs if pairs else None
    advised = [(hit, points.mean()) for _, points, hit in doubts if hit is not None]
    shares = [f"{share:.0%}" for share in np.mean(advised, axis=0)] if advised else [None] * 2
    return len(doubts), area, len(advised), *shares


def waits_row(runs):
    previews, clicks = (np.concatenate([r[k] for r in runs]) for k in ("previews", "grower clicks"))
    memory = (max(each[key] for each in runs) for key in ("peak", "added"))
    return np.percentile(previews, 95), *np.percentile(clicks, (50, 95)), *memory


def report(sets, tools):
    def table(title, heading, row, *arguments):
        rows = ((name, *row(runs, *arguments)) for name, runs in sets)
        print_table(title, ("set", *heading), rows)

    for task, title in TASKS.items():
        table(title, ("cases", *tools, "ratio to the best peer"), clicks_row, task, tools)
    heading = "outlines", "area under ROC", "suggestions", "on a wrong part", "by chance"
    table("Confidence as a predictor of the Grower's errors", heading, doubts_row)
    heading = "preview, 95%, ms", "Grower click, median, ms", "95%, ms", "peak, MB", "added, MB"
    table("Waits, and the memory of the process while it traces", heading, waits_row)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.clicks", description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="FOLDER")
    add("--case", action="append", default=[], help="only names like 'a*'; again for more")
    add("--every", type=int, default=1, metavar="N", help="only every Nth case")
    add("--no-peers", action="store_true", help="only rimline")
    add("--enlarge", type=float, default=1, metavar="N", help="enlarge cases and tolerance N times")
    add("--cut", action="store_true", help="cut 15%% off each object, along a straight line")
    add("--tolerance", type=float, metavar="PX", help="in place of 4, for large images")
    add("--cache", type=Path, metavar="FOLDER", help="keep the peers' counts for the next run")
    add("--jobs", type=int, default=-1, help="cases at once; by default, one for each processor")
    options = parser.parse_args()

    sets = []
    for folder in options.folders:
        # A case keeps its start in any subset, and every third case still goes through them all.
        starts = {path: (n + n // STARTS) % STARTS for n, path in enumerate(find_cases(folder))}
        paths = find_cases(folder, options.case)
        jobs = [delayed(run)(path, starts[path], options) for path in paths[:: options.every]]
        print(f"{folder.name}: {len(jobs)} cases", file=sys.stderr)
        sets.append((folder.name, Parallel(options.jobs)(jobs)))
    report(sets, ["rimline", *([] if options.no_peers else PEERS)])


if __name__ == "__main__":
    main()
