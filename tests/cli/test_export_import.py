import pytest
from scenes import masks, project_on, series, square

import rimline
from rimline.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:Cyclopts application invoked")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr("sys.argv", ["rimline", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or capsys.readouterr().out

    return run


def test_a_series_to_a_volume_and_a_seg_and_into_another_project(run, tmp_path):
    project = project_on(series(tmp_path / "ct"), [square(2, 2, 10)], label="liver", slice=1)
    project.save()
    said = run("export ct --out liver.seg.dcm --out masks.png")
    assert said == "wrote liver.seg.dcm\nwrote masks (1 file)\nliver: 0.096 ml on 1 slice\n"
    assert "--overwrite" in run("export ct.rimline.json --out liver.seg.dcm")
    assert "1 outline (liver)" in run("import ct liver.seg.dcm --project b.rimline.json")
    assert (masks(rimline.open_project("b.rimline.json")) == masks(project)).all()


def test_one_bad_file_leaves_the_project_as_it_was(run, tmp_path):
    project = project_on(series(tmp_path / "ct"), [square(2, 2, 10)])
    before = project.save().read_bytes()
    run("export ct --out good.json")
    (tmp_path / "bad.json").write_text("{")
    assert "bad.json: not valid JSON" in run("import ct.rimline.json good.json bad.json")
    assert project.path.read_bytes() == before
