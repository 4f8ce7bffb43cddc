"""Stored work keeps opening while the folder round it changes."""

import pytest
from formats.readers.making import values, write
from scenes import picture, project_on, square

import rimline
from rimline import Project, RimlineError


def add_series(study, number, first=None):
    for z in range(3):
        value = (number if first is None else first) + z
        tags = {"SeriesInstanceUID": f"1.2.{number}", "SeriesNumber": number}
        write(study / f"{number}-{z}.dcm", value, z=z, **tags)


def outlined(study, label, **options):
    project = Project.for_image(rimline.read(study, **options))
    project.add(square(1, 1, 2), label=label, slice=1)
    return project.save()


def labels(study, series):
    return [
        entry.label for entry in Project.for_image(rimline.read(study, series=series)).entries()
    ]


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.overlay.png", "a.cutout.png"])
def test_an_export_among_the_photographs_is_not_one_of_them(tmp_path, name):
    for seed, stem in enumerate("bc"):
        picture(tmp_path / "photos" / f"{stem}.jpg", seed=seed)
    project = project_on(tmp_path / "photos", [square(1, 1, 3)], slice=1)
    rimline.export(project, tmp_path / "photos" / name, slice=1)
    again = rimline.open_project(project.save())
    assert (again.stack.names, again.entries()) == (["b.jpg", "c.jpg"], project.entries())
    assert rimline.export(again, tmp_path / "photos" / name, slice=1, overwrite=True).files


def test_a_folder_of_exports_alone_still_opens(tmp_path):
    project = project_on(picture(tmp_path / "a.png"), [square(1, 1, 3)])
    rimline.export(project, tmp_path / "cut" / "a.cutout.png")
    assert rimline.read(tmp_path / "cut").names == ["a.cutout.png"]


def test_a_label_volume_beside_the_only_photograph_does_not_hide_it(tmp_path):
    project = project_on(picture(tmp_path / "photos" / "a.png").parent, [square(1, 1, 3)])
    rimline.export(project, tmp_path / "photos" / "labels.nrrd")
    assert rimline.open_project(project.save()).stack.names == ["a.png"]


def test_each_series_keeps_its_work_as_others_are_added_before_it(tmp_path):
    study = tmp_path / "study"
    add_series(study, 30)
    first = outlined(study, "thirty")
    add_series(study, 20)
    assert values(rimline.open_project(study).stack) == [30, 31, 32]
    second = outlined(study, "twenty", series=0)
    add_series(study, 10)
    third = outlined(study, "ten", series=0)
    assert [labels(study, series) for series in range(3)] == [["ten"], ["twenty"], ["thirty"]]
    assert [values(rimline.open_project(p).stack)[0] for p in (first, second, third)] == [
        30,
        20,
        10,
    ]
    with pytest.raises(RimlineError, match="several projects"):
        rimline.open_project(study)


def test_a_series_with_the_same_pixels_has_its_own_project(tmp_path):
    add_series(tmp_path / "study", 30)
    path = outlined(tmp_path / "study", "thirty")
    add_series(tmp_path / "study", 20, first=30)
    assert labels(tmp_path / "study", 0) == []
    assert rimline.open_project(path).stack.options == {"series": 1}


def test_a_series_that_has_changed_is_refused_and_not_started_afresh(tmp_path):
    study = tmp_path / "study"
    add_series(study, 20)
    add_series(study, 30)
    outlined(study, "thirty", series=1)
    add_series(study, 30, first=7)
    with pytest.raises(RimlineError, match="another image"):
        labels(study, 1)
