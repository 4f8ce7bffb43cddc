import json

import numpy as np
import pytest
import tifffile
from PIL import Image
from solids import barrel, disc, scan

import rimline
from rimline.cli import app
from rimline.evaluation.measures import dice

TRUTH, ROUGH = disc(48, 48, 25), disc(51, 48, 27)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("images", "masks"):
        (tmp_path / folder).mkdir()
    for name in "ab":
        Image.fromarray(np.uint8(scan([TRUTH])[0] + 80)).save(f"images/{name}.png")
        Image.fromarray(np.uint8(ROUGH) * 255).save(f"masks/{name}.mask.png")


def run(line):
    app(line.split(), result_action="return_value")


def test_propagate_fills_and_saves_the_project(capsys):
    masks = barrel()
    tifffile.imwrite("scan.tif", scan(masks), photometric="minisblack")
    with pytest.raises(rimline.RimlineError, match="no project"):
        run("propagate scan.tif")
    project = rimline.Project(rimline.read("scan.tif"))
    for index in (1, 7):
        project.add(rimline.outlines_of(masks[index])[0], label="[/x]", slice=index)
    project.save()
    run("propagate scan.tif")
    assert "[/x]: filled 5 slices; slice " in capsys.readouterr().out
    run("propagate scan.tif.rimline.json --beyond")
    assert sum(entry.filled for entry in rimline.open_project(project.path).entries()) == 7


def test_a_folder_with_bad_files_is_done_once(tmp_path, capsys):
    (tmp_path / "images/c.png").write_bytes(b"no picture")
    Image.new("L", (96, 96)).save("masks/b.mask.png")
    for name in ("c", "orphan"):
        Image.fromarray(ROUGH).save(f"masks/{name}.png")
    for expected in ("refined 2\n", "refined 0, skipped 2"):
        with pytest.raises(rimline.RimlineError, match="2 of 4 masks failed"):
            run("refine images masks --out better --jobs 1")
        said = capsys.readouterr()
        assert expected in said.out
        assert "failed: c.png" in said.err and "failed: orphan.png" in said.err
    assert {path.name for path in (tmp_path / "better").iterdir()} == {"a.mask.png", "b.mask.png"}
    assert dice(np.array(Image.open("better/a.mask.png")) == 255, TRUTH) > 0.98
    assert not np.array(Image.open("better/b.mask.png")).any()


def test_several_processes_give_the_same_files_and_masks_may_lie_among_images(tmp_path):
    rimline.refine("images", "masks", "one")
    for mask in list((tmp_path / "masks").iterdir()):
        mask.rename(tmp_path / "images" / mask.name)
    results = rimline.refine("images", "images", "two", jobs=2)
    assert [result.status for result in results] == ["refined"] * 2
    assert all(r.out.read_bytes() == (tmp_path / "one" / r.out.name).read_bytes() for r in results)


def test_one_mask_to_a_project_and_a_format_is_kept(tmp_path):
    run("refine images/a.png masks/a.mask.png --out a.rimline.json")
    project = rimline.open_project("a.rimline.json")
    assert dice(project.entries()[0].outline.mask((96, 96)), TRUTH) > 0.98
    rimline.export(project, "a.json", format="labelme")
    run("refine images/a.png a.json --out b.json")
    assert "shapes" in json.loads((tmp_path / "b.json").read_bytes())


@pytest.mark.parametrize(
    "paths",
    [
        "images masks --out masks",
        "images masks --out images",
        "images/a.png masks/a.mask.png --out masks/a.mask.png",
        "images/a.png masks/a.mask.png --out images/a.png",
    ],
)
def test_an_input_is_never_replaced(paths):
    with pytest.raises(rimline.RimlineError, match="never replaced"):
        run(f"refine {paths} --overwrite")
