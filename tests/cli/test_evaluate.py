import csv

import numpy as np
import pytest
from PIL import Image
from shapes import DISC, STAR, noisy

from rimline import RimlineError
from rimline.cli.evaluate import evaluate

OPTIONS = {"variant": ["grower:supervised", "wire:normalized"], "jobs": 1}


@pytest.fixture
def folder(tmp_path):
    for name, mask in {"=disc$_$": DISC, "star.v2": STAR}.items():
        Image.fromarray((noisy(mask) + 70).astype(np.uint8)).save(tmp_path / f"{name}.png")
        Image.fromarray(mask).save(tmp_path / f"{name}.mask.png")
    return tmp_path


def test_it_prints_a_summary_and_writes_every_attempt_and_a_sheet(folder, capsys):
    out = folder / "out"
    evaluate(folder, step=[10, 20], marks=True, out=out, **OPTIONS)
    assert "grower:supervised, step 20  2.00" in capsys.readouterr().out
    rows = list(csv.DictReader((out / "results.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 2 * 3 * 3
    assert {row["case"] for row in rows} == {"'=disc$_$", "star.v2"}
    assert all(row["finished"] == "True" and float(row["dice"]) > 0.95 for row in rows)
    with Image.open(out / "sheet.png") as sheet:
        assert sheet.width / sheet.height == pytest.approx(3 / 2)
    with pytest.raises(RimlineError, match="--overwrite"):
        evaluate(folder, out=out, **OPTIONS)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"case": ["liver*"]}, "no mask called liver"),
        ({"variant": ["wire"]}, "wire:normalized"),
        ({"step": [0]}, "step"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_options_are_refused(folder, options, cause):
    with pytest.raises(RimlineError, match=cause):
        evaluate(folder, out=folder / "out", **OPTIONS | options)


def test_a_mask_that_does_not_fit_or_has_no_image_is_named(folder):
    Image.fromarray(STAR[1:]).save(folder / "star.v2.mask.png")
    with pytest.raises(RimlineError, match=r"star\.v2: .* size"):
        evaluate(folder, case=["star*"], out=folder / "out", **OPTIONS)
    (folder / "star.v2.png").unlink()
    with pytest.raises(RimlineError, match="needs one image"):
        evaluate(folder, out=folder / "out", **OPTIONS)
