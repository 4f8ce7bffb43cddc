"""The page in a real Chromium, with real mouse and key events."""

from contextlib import ExitStack

import nibabel
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from rimline import mask_of, open_project

from .acting import disc, overlap, rim
from .driving import Process, Tab, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def context(browser):
    faults = []
    with browser.new_context(
        viewport={"width": 1100, "height": 700}, device_scale_factor=2
    ) as made:
        made.on("weberror", lambda fault: faults.append(fault.error))
        made.on("request", lambda r: "://127.0.0.1:" in r.url or faults.append(r.url))
        yield made
    assert not faults


@pytest.fixture
def start(context, home):
    """Starts a server and opens its page."""
    with ExitStack() as servers:

        def start(*arguments):
            server = servers.enter_context(Process(*arguments, home=home))
            return server, Tab(context.new_page(), server.address)

        yield start


def exported_mask(tab):
    tab.button("Export")
    with tab.page.expect_download() as download:
        tab.button("PNG label image")
    return np.array(Image.open(download.value.path()))


def shown_at(tab, point):
    """The colour that the page has drawn at a place in the image."""
    return tab.page.evaluate(
        """async ([x, y]) => {
            await new Promise(requestAnimationFrame);
            const canvas = document.getElementById("picture"), box = canvas.getBoundingClientRect();
            const at = [x - box.left, y - box.top].map((n) => n * devicePixelRatio);
            return [...canvas.getContext("2d").getImageData(...at, 1, 1).data.slice(0, 3)];
        }""",
        tab.on_screen(point),
    )


def test_each_tool_draws_and_the_exported_mask_is_right(start, image):
    _, tab = start(image)
    page = tab.page
    tab.button("Marks")
    tab.drag((70, 60), (80, 64), (90, 60))
    page.keyboard.down("Alt")
    tab.drag((10, 10), (30, 12))
    page.keyboard.up("Alt")
    assert tab.read("state.marks.map((mark) => mark.inside)") == [True, False]

    tab.button("Grow")
    tab.click(rim(0), rim(20))
    tab.press("Enter")
    assert overlap(exported_mask(tab) > 0, disc()) > 0.9
    tab.button("Undo")
    tab.press("Escape", "w")

    tab.click(rim(0), rim(40), (5, 5))
    tab.press("Backspace")
    tab.move(rim(120))
    assert tab.read("pointer.hover.preview.at(-1)") == pytest.approx(rim(120), abs=0.3)
    tab.click(rim(120))
    page.keyboard.down("Alt")
    tab.click(rim(150))
    tab.drag(rim(160), rim(175), rim(190))
    page.keyboard.up("Alt")
    page.mouse.dblclick(*tab.on_screen(rim(280)))
    tab.idle()
    (entry,) = open_project(f"{image}.rimline.json").entries()
    assert entry.outline.kinds[1:5] == ("traced", "straight", "freehand", "traced")
    wired = exported_mask(tab) > 0
    assert overlap(wired, disc()) > 0.9

    tab.press("e")
    tab.click((80, 64))
    tab.drag(rim(150), rim(150, 45), rim(150, 55))
    assert np.count_nonzero(exported_mask(tab)) > wired.sum() + 50
    tab.press("Control+z")
    assert ((exported_mask(tab) > 0) == wired).all()

    tab.button("New label")
    page.keyboard.type("<b>x</b>")
    tab.press("Enter")
    page.locator("#relabel").select_option(label="<b>x</b>")
    assert exported_mask(tab).max() == 2
    assert not page.locator("b").count()


def test_a_reload_a_second_tab_and_a_killed_server_lose_nothing(start, context, image):
    server, tab = start(image)
    tab.press("w")
    tab.page.keyboard.down("Alt")
    for left in (10, 50, 90):
        tab.click((left, 10), (left + 20, 10), (left, 30), (left, 10))
    tab.page.keyboard.up("Alt")
    tab.click(rim(0), rim(40))
    expect(tab.page.locator("#saved-state")).to_have_text("Saved")
    work = "[[...shapes.values()], state.draft]"
    before = tab.read(work)
    assert len(before[0]) == 3

    tab.page.reload()
    tab.wait_for_image()
    assert tab.read(work) == before

    tab.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function () { WebSocket.prototype.send = send; this.close(); };
    }""")
    with tab.page.expect_websocket():  # the connection drops, and the page makes a new one
        tab.page.keyboard.press("Backspace")
    expect(tab.page.locator("#away")).to_be_hidden()
    tab.press("w")
    assert tab.read(work) == before

    second = Tab(context.new_page(), server.address)
    expect(tab.page.get_by_text("Open in another tab")).to_be_visible()
    tab.button("Edit here")
    expect(second.page.get_by_text("Open in another tab")).to_be_visible()

    server.kill()
    expect(tab.page.get_by_text("rimline is not answering")).to_be_visible()
    _, tab = start(image)
    assert tab.read(work) == before
    tab.click(rim(130), rim(250), rim(0))
    tab.press("n")
    tab.drag((10, 10), (4, 4))
    assert tab.read("[...shapes.values()][0].points[0]") == pytest.approx([4, 4], abs=0.3)
    assert overlap(exported_mask(tab)[30:] > 0, disc()[30:]) > 0.9


def test_paging_zooming_and_contrast_on_a_volume_with_unequal_spacing(start, tmp_path):
    voxels = np.zeros((60, 40, 41), np.int16) + np.arange(41, dtype=np.int16) * 10
    voxels[:10] = 1000
    nibabel.save(nibabel.Nifti1Image(voxels, np.diag([-1, -2, 3, 1])), tmp_path / "ramp.nii")
    _, tab = start(tmp_path / "ramp.nii")
    page = tab.page
    (x0, y0), (x1, y1) = tab.on_screen((0, 0)), tab.on_screen((1, 1))
    assert y1 - y0 == pytest.approx(2 * (x1 - x0))
    expect(page.locator("#letter-left")).to_have_text("R")

    sent = page.evaluate("""() => {
        const sent = [], send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) { sent.push(text); send.call(this, text); };
        const stage = document.getElementById("stage");
        for (let i = 0; i < 20; i++) stage.dispatchEvent(new WheelEvent("wheel", { deltaY: 100 }));
        return sent.length;
    }""")
    assert sent == 1  # the slices in between are never asked for
    expect(page.locator("#stage")).to_have_attribute("data-slice", "40")
    tab.move((30, 20))
    expect(page.locator("#readout")).to_have_text("x 30, y 20: 400")

    for name, value in [("Level", "450"), ("Window", "200")]:
        page.get_by_label(name, exact=True).fill(value)
        tab.press("Enter")
    assert shown_at(tab, (30, 20)) == [64, 64, 64]

    held = tab.on_screen((9.5, 20))
    page.mouse.move(*held)
    page.keyboard.down("Control")
    for _ in range(4):
        page.mouse.wheel(0, -100)
    expect(page.locator("#zoom")).to_have_text(f"{(x1 - x0) * np.exp(100 / 120):.0%}")
    assert tab.on_screen((9.5, 20)) == pytest.approx(held, abs=1.5)
    assert (shown_at(tab, (9.4, 20))[0], shown_at(tab, (9.6, 20))[0]) == (255, 64)


def test_the_sample_opens_and_a_dropped_file_is_outlined_and_saved(start, image, home, tmp_path):
    _, tab = start()
    page = tab.page
    expect(page.get_by_text("This is a sample")).to_be_visible()
    tab.press("?")
    expect(page.get_by_text("Keys and mouse")).to_be_visible()
    tab.click((20, 20))
    assert tab.read("state.draft") is None

    page.evaluate(
        """(bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.tif"));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        list(image.read_bytes()),
    )
    expect(page.locator("h1")).to_have_text("dropped.tif")
    Image.fromarray(disc()).save(tmp_path / "mask.png")
    page.locator("#import-picker").set_input_files(tmp_path / "mask.png")
    expect(page.locator("#saved-state")).to_have_text("Saved")
    (saved,) = home.glob("dropped-*/*.rimline.json")
    expect(page.locator("#saved-path")).to_contain_text(saved.name)
    assert (mask_of([e.outline for e in open_project(saved).entries()], (128, 160)) == disc()).all()

    saved.write_text("another program was here")
    tab.press("n", "Delete")
    expect(page.get_by_text("Your work cannot be saved")).to_be_visible()
    page.get_by_label("Project file").fill(str(tmp_path / "elsewhere"))
    tab.button("Save here")
    expect(page.locator("#saved-path")).to_contain_text("elsewhere.rimline.json")


def test_slices_are_copied_filled_and_checked(start, volume):
    _, tab = start(volume)
    tab.click(rim(0), rim(20))
    tab.press("Enter", "c")
    expect(tab.page.locator("#slice-name")).to_have_text("Slice 12 of 21")
    tab.page.get_by_label("until the object ends").check()
    tab.button("Fill between")
    expect(tab.page.locator("#notice")).to_have_text("Filled 19 slices.")
    expect(tab.page.locator("#ticks .filled")).to_have_count(19)
    tab.button("Least certain")
    assert tab.read("shapes.get(state.selection.id).filled")
    tab.press("k")
    expect(tab.page.locator("#ticks .filled")).to_have_count(18)
