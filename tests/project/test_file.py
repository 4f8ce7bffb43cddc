import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from damage import damaged_json
from hypothesis import given
from PIL import Image
from scenes import picture, project_on, series, square

import rimline
from rimline import Outline, Project, RimlineError, Stack
from rimline.project import Draft, Label, Mark, ProjectConflict

VERSION_1 = Path(__file__).with_name("version1.rimline.json")
RAMP = np.arange(48, dtype="u1").reshape(6, 8)
# Adds outlines for ever, or `count` of them, and prints each one's id once it is saved.
SAVER = """
import sys, numpy, rimline
from rimline.project import ProjectConflict
stack, count = rimline.Stack.from_array(numpy.eye(9)), int(sys.argv[2])
print("ready", flush=True)
input()
while count:
    project = rimline.Project.for_image(stack, sys.argv[1])
    entry = project.add(rimline.Outline(numpy.ones((50, 2))))
    try:
        project.save()
    except ProjectConflict:
        continue
    print(entry.id, flush=True)
    count -= 1
"""


@pytest.fixture
def project(tmp_path):
    project = project_on(picture(tmp_path / "a.png"), [square(1, 1, 3)])
    project.save()
    return project


def savers(path, number, count):
    command = [sys.executable, "-c", SAVER, path, str(count)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    started = [subprocess.Popen(command, **pipes) for _ in range(number)]
    assert [each.stdout.readline() for each in started] == ["ready\n"] * number
    return started


def saved_ids(path):
    return [entry.id for entry in Project.load(path, Stack.from_array(np.eye(9))).entries()]


def test_a_version_1_file_opens_and_saves_to_the_same_bytes(tmp_path):
    Image.fromarray(RAMP).save(tmp_path / "ramp.png")
    project = rimline.open_project(shutil.copy(VERSION_1, tmp_path))
    assert project.labels == [Label("leaf", "#ffb000", 1), Label("高", "#56b4e9", 7)]
    leaf, filled, line = project.entries()
    assert leaf.outline.clicks.tolist() == [[1, 1], [6, 4]]
    assert leaf.outline.kinds == ("traced", "straight")
    assert leaf.outline.confidence.tolist() == [1, 0.25, 1, 0.9]
    assert (filled.filled, line.group, line.outline.closed) == (True, 3, False)
    assert project.marks(0) == (Mark(((3, 2), (4, 2)), True, 1.5),)
    assert project.draft == Draft(0, "leaf", "grow", "supervised", ((2, 5), (3, 5)))
    assert project.add(square(0, 0, 1)).id == 4
    project.undo()
    assert project.save().read_text("utf-8") == VERSION_1.read_text("utf-8")


def test_points_and_an_unfinished_wire_come_back_exactly(project):
    points = np.random.default_rng(0).random((9, 2)) * 20
    project.add(Outline(points, anchors=(0, 4), kinds=("freehand", "traced")))
    project.draft = Draft(
        0, "object", "wire", outline=Outline(points, closed=False, anchors=(0, 8))
    )
    again = rimline.open_project(project.save())
    assert (again.entries(), again.draft) == (project.entries(), project.draft)


def test_a_project_moves_with_its_image_and_names_no_patient(tmp_path):
    (tmp_path / "here").mkdir()
    project = project_on(series(tmp_path / "here" / "ct"), [square(1, 1, 3)], slice=2)
    text, header = project.save().read_text(), project.stack.header(0)
    assert not any(word in text for word in ("Secret", "4711", header.SeriesInstanceUID, "here"))
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert rimline.open_project(moved / "ct.rimline.json").entries() == project.entries()


def test_a_missing_image_can_be_pointed_to_but_not_swapped(project, tmp_path):
    (tmp_path / "a.png").rename(tmp_path / "b.png")
    with pytest.raises(RimlineError, match="--image"):
        rimline.open_project(project.path)
    assert rimline.open_project(project.path, image=tmp_path / "b.png").entries()
    picture(tmp_path / "a.png", seed=1)
    with pytest.raises(RimlineError, match="another image"):
        rimline.open_project(project.path)


def test_outlines_follow_their_picture_when_the_folder_grows(tmp_path):
    for seed, name in enumerate("bc"):
        picture(tmp_path / "photos" / f"{name}.png", seed=seed)
    path = project_on(tmp_path / "photos", [square(1, 1, 3)], slice=1).save()
    picture(tmp_path / "photos" / "a.png")
    assert rimline.open_project(path).entries()[0].slice == 2
    picture(tmp_path / "photos" / "c.png", seed=5)  # noise, so a file of the very same length
    os.utime(tmp_path / "photos" / "c.png", (0, 0))
    with pytest.raises(RimlineError, match=r"'c\.png' .* has changed"):
        rimline.open_project(path)


def test_any_locale_opens_and_saves(tmp_path):
    image = picture(tmp_path / "København 肺" / "a.png")
    path = project_on(image, [square(1, 1, 3)], label="高").save()
    script = "import sys, rimline; p = rimline.open_project(sys.argv[1]); p.save()"
    script += "; rimline.export(p, sys.argv[2])"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", script, path, image.with_suffix(".csv")]
    subprocess.run(command, env=ascii_only, check=True)
    assert rimline.open_project(path).labels[0].name == "高"
    assert "高" in image.with_suffix(".csv").read_text("utf-8")


@pytest.mark.parametrize("cause", ["version 2", "not valid JSON"])
def test_a_newer_or_damaged_file_is_never_overwritten(project, cause):
    text = project.path.read_text()
    text = json.dumps(json.loads(text) | {"version": 2}) if cause == "version 2" else text[:-9]
    project.path.write_text(text)
    with pytest.raises(RimlineError, match=cause):
        Project.for_image(project.stack)
    for other in (project, Project(project.stack)):
        with pytest.raises(ProjectConflict):
            other.save()
    assert project.path.read_text() == text


@given(content=damaged_json(VERSION_1.read_bytes()))
def test_a_damaged_file_gives_one_line_or_a_project_that_saves(tmp_path_factory, content):
    folder = tmp_path_factory.mktemp("damaged")
    Image.fromarray(RAMP).save(folder / "ramp.png")
    (folder / "a.json").write_bytes(content)
    try:
        project = rimline.open_project(folder / "a.json")
    except RimlineError as error:
        assert "a.json" in str(error) and "\n" not in str(error)
    else:
        assert rimline.open_project(project.save()).entries() == project.entries()


def test_a_full_disk_leaves_the_last_good_version(project, tmp_path):
    resource = pytest.importorskip("resource")
    before, limits = project.path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    project.add(Outline(np.ones((9000, 2))))
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100, limits[1]))
    try:
        with pytest.raises(RimlineError, match="cannot save"):
            project.save()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert project.path.read_bytes() == before and not list(tmp_path.glob("*.part"))
    assert len(rimline.open_project(project.save()).entries()) == 2


def test_a_kill_while_saving_loses_nothing_that_was_saved(tmp_path):
    for number, saver in enumerate(savers(tmp_path / "a.json", 4, -1)):
        print(file=saver.stdin, flush=True)
        acknowledged = saver.stdout.readline()
        time.sleep(0.003 * number)
        saver.kill()
        acknowledged += saver.stdout.read()
        saver.communicate()
        assert set(map(int, acknowledged.split())) <= set(saved_ids(tmp_path / "a.json"))


def test_two_processes_lose_none_of_each_others_work(tmp_path):
    both = savers(tmp_path / "a.json", 2, 20)
    for saver in both:
        print(file=saver.stdin, flush=True)
    acknowledged = [int(id) for saver in both for id in saver.communicate()[0].split()]
    assert sorted(acknowledged) == saved_ids(tmp_path / "a.json") == list(range(1, 41))
