import shutil

import nrrd
import numpy as np
import pytest
import tifffile
from formats.readers.making import dicom, save, values, write
from PIL import Image
from pydicom import uid

import rimline


def picture(path, value=0, size=(6, 4)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", size, value).save(path)


def scan(folder, first=0, **tags):
    for z in range(3):
        write(folder / f"IM{z}", first + z, z=z, **tags)


def test_a_scan_is_found_among_what_real_folders_hold(tmp_path):
    scan(tmp_path / "DICOM" / "ST1" / "SE2")
    shutil.copy(tmp_path / "DICOM/ST1/SE2/IM1", tmp_path / "DICOM" / "IM1 copy.DCM")
    scout = {"ImageType": ["ORIGINAL", "PRIMARY", "LOCALIZER"], "SeriesDescription": "Scout"}
    write(tmp_path / "scout", 99, ImageOrientationPatient=[1, 0, 0, 0, 0, -1], **scout)
    write(tmp_path / "seg.dcm", Modality="SEG", SeriesInstanceUID="1.9")
    save(dicom(None, Modality="RTSTRUCT"), tmp_path / "rs.dcm")
    save(dicom(None, SOPClassUID=uid.MediaStorageDirectoryStorage), tmp_path / "DICOMDIR")
    save(dicom(None, SOPClassUID=uid.BasicTextSRStorage), tmp_path / "report")
    picture(tmp_path / "masks" / "IM0.png")
    picture(tmp_path / "logo.jpg")
    for name in (".DS_Store", "._scout", "._a.png", "Thumbs.db", "ct.rimline.json", "README"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7")
    (tmp_path / "empty").touch()

    stack = rimline.read(tmp_path)
    assert (values(stack), stack.options) == ([0, 1, 2], {})
    assert len(stack.notes) == 3 and "--series 1 opens CT Scout" in stack.notes[1]
    assert values(rimline.read(tmp_path, series=1)) == [99]
    assert rimline.read(tmp_path, series=0).options == {}
    with pytest.raises(rimline.RimlineError, match="open the folder"):
        rimline.read(tmp_path / "DICOMDIR")


def test_several_series_are_listed_in_the_scanners_order(tmp_path):
    scan(tmp_path / "a", 10, SeriesInstanceUID="1.5", SeriesNumber=10, SeriesDescription="venous")
    japanese = {"SpecificCharacterSet": "ISO_IR 192", "SeriesDescription": "肺"}
    scan(tmp_path / "b", 20, SeriesInstanceUID="1.6", SeriesNumber=9, **japanese)
    with pytest.raises(rimline.ChoiceNeeded) as asked:
        rimline.read(tmp_path)
    assert asked.value.option == "series"
    assert [text.split(",")[0] for _, text in asked.value.choices] == ["CT 肺", "CT venous"]
    stack = rimline.read(tmp_path, series=1)
    assert values(stack) == values(rimline.read(stack.path, **stack.options)) == [10, 11, 12]
    for wrong in (2, -1):
        with pytest.raises(rimline.RimlineError, match="from 0 to 1"):
            rimline.read(tmp_path, series=wrong)


@pytest.mark.parametrize("kept", [0, 100, 300])
def test_a_slice_with_a_damaged_header_is_named_and_the_rest_open(tmp_path, kept):
    scan(tmp_path)
    (tmp_path / "IM1.dcm").write_bytes((tmp_path / "IM1").read_bytes()[:kept])
    (tmp_path / "IM1").unlink()
    stack = rimline.read(tmp_path)
    assert values(stack) == [0, 2]
    assert "IM1.dcm" in stack.notes[0]


def test_pictures_come_in_natural_order_whatever_their_size(tmp_path):
    folder = tmp_path / "København 肺"
    for value, name in enumerate(["a2.PNG", "A10.bmp", "b1.TIF", "高.png"]):
        picture(folder / name, value, (6 + value, 4))
    picture(folder / "masks" / "a2.png", 255)
    (folder / "._a2.PNG").write_bytes(b"\0\5\x16\7")
    (folder / "broken.jpg").write_bytes(b"<html>")
    (folder / "phone.HEIC").write_bytes(bytes(200))
    stack = rimline.read(folder)
    assert values(stack) == [0, 1, 2, 3]
    assert (stack.uniform, stack.slices[1].shape, stack.shape) == (False, (4, 7), (4, 4, 9))
    assert "broken.jpg" in stack.notes[0] and "phone.HEIC" in stack.notes[1]


def test_subfolders_of_pictures_are_offered_as_series(tmp_path):
    picture(tmp_path / "images" / "a.png", 7)
    picture(tmp_path / "masks" / "a.png", 1)
    with pytest.raises(rimline.ChoiceNeeded) as asked:
        rimline.read(tmp_path)
    assert asked.value.choices == [(0, "1 picture in images"), (1, "1 picture in masks")]
    stack = rimline.read(tmp_path, series=0)
    assert (values(stack), stack.path, stack.options) == ([7], tmp_path / "images", {})


def test_a_volume_in_a_folder_is_offered_but_does_not_displace_pictures(tmp_path):
    nrrd.write(str(tmp_path / "mask.nrrd"), np.zeros((3, 3, 3)))
    assert rimline.read(tmp_path).path == tmp_path / "mask.nrrd"
    picture(tmp_path / "a.png")
    picture(tmp_path / "b.png")
    assert rimline.read(tmp_path).names == ["a.png", "b.png"]


def test_every_page_of_a_tiff_in_a_folder_is_a_slice(tmp_path):
    picture(tmp_path / "a.png")
    tifffile.imwrite(tmp_path / "b.tif", np.ones((2, 5, 6), np.uint8))
    assert rimline.read(tmp_path).names == ["a.png", "b.tif:0", "b.tif:1"]


def test_nothing_to_open_is_one_line(tmp_path):
    with pytest.raises(rimline.RimlineError, match="holds no images"):
        rimline.read(tmp_path)
    with pytest.raises(rimline.RimlineError, match="absent cannot be read"):
        rimline.read(tmp_path / "absent")
