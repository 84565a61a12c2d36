import base64
import csv

import numpy as np
import pytest
from playwright.sync_api import expect

from engine.digits.examples import written
from tests.browser import driving
from tests.browser.actions import draw, go_back, on_pad, picture, press, upload

HOOK = [[(205, 70), (180, 150), (230, 150), (270, 130), (278, 70), (268, 150), (258, 235)]]


def expect_answer(page, text, verdict="Sure"):
    expect(page.locator(".answer .written")).to_have_text(text)
    expect(page.locator(".answer .verdict")).to_have_text(verdict)


def test_opens_on_an_explained_example(visit):
    page = visit("/read")
    expect_answer(page, "۳")
    for part in (".steps", ".ranking", "[data-testid=stFileUploader]", ".pad"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".guide > div")).to_have_count(10)
    expect(page.get_by_text("learned from Generated Persian")).to_be_visible()


def test_examples_script_and_model_live_in_the_link(visit):
    page = visit("/read?reader=Paper")
    page.get_by_role("button", name="Number").click()
    expect(page.locator(".steps button")).to_have_count(4)
    page.get_by_text("Western 123").click()
    expect_answer(page, "1405")
    other = visit("/read?" + page.url.split("?")[1])
    expect_answer(other, "1405")
    expect(other.get_by_text("The least residual wins")).to_be_visible()
    other.get_by_role("button", name="Scribble").click()
    expect_answer(other, "?", "Not sure")


def test_the_pad_answers_after_each_stroke(visit):
    page = visit("/read")
    seven, zero = written("70", "persian")
    draw(page, [seven])
    expect_answer(page, "۷")
    draw(page, [zero])
    expect_answer(page, "۷۰")
    page.get_by_role("button", name="Undo").click()
    expect_answer(page, "۷")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".notice")).to_contain_text("The pad is empty")
    page.get_by_role("button", name="Undo").click()
    expect_answer(page, "۷")


def test_a_finger_draws_on_a_phone(visit):
    page = visit("/read", viewport={"width": 375, "height": 600}, has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    (stroke,) = on_pad(page, written("8", "persian"))
    for index, (x, y) in enumerate(stroke):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        touch.send("Input.dispatchTouchEvent", event)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect_answer(page, "۸")
    for part in ".answer", ".pad":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Clear").tap()
    expect(page.locator(".notice")).to_contain_text("The pad is empty")


@pytest.mark.parametrize("link", ["data=generated-persian", "data=generated-western"])
def test_from_paper_to_a_fitted_line_and_back(visit, link):
    page = visit(f"/read?example=Table&{link}")
    cells = page.locator(".numbers input")
    expect(cells.nth(9)).to_have_value("11.3")
    cells.last.fill("twelve")
    page.get_by_role("button", name="Fit a line").click()
    expect(page.locator(".problem")).to_contain_text("row 6")
    cells.last.fill("۱۳/۴")
    page.get_by_role("button", name="Fit a line").click()
    slope = page.get_by_test_id("stMetric").filter(has_text="Slope")
    expect(slope).to_contain_text("2.0885")  # 36.55 / 17.5
    go_back(page)
    expect(cells.last).to_have_value("۱۳/۴")


def test_a_correction_is_one_visitors_own(visit):
    page, seven = visit("/read?data=generated-persian"), written("7", "western")
    draw(page, seven)
    expect(page.locator(".answer .written")).to_have_text("7")
    driving.settle(page)
    page.locator(".it-was button[value='1']").click()
    expect_answer(page, "1")
    expect(page.locator(".tally .wrong")).to_have_text("1")
    other = visit("/read")
    draw(other, seven)
    expect(other.locator(".answer .written")).to_have_text("7")
    press(page, "Forget it all")
    expect(page.locator(".answer .written")).to_have_text("7")


def test_one_tap_settles_the_script(visit):
    page = visit("/read")
    draw(page, [np.array(points) for points in HOOK])
    expect(page.locator(".answer")).to_contain_text("either script")
    page.get_by_role("button", name="Western 4").click()
    expect(page.locator(".answer .written")).to_have_text("4")
    expect(page.get_by_text("Which is it?")).to_have_count(0)


def test_an_upload_is_read_and_has_no_address(visit):
    page = visit("/read")
    upload(page, {"one.png": picture("46")})
    expect_answer(page, "۴۶")
    expect(page.locator("img[src*='/media/']")).to_have_count(0)
    expect_answer(visit("/read"), "۳")


def test_many_files_give_a_table_and_a_bad_one_a_message(visit):
    page = visit("/read")
    odd_name = "<b>![x](y).png"
    upload(page, {odd_name: b"no picture", "a.png": picture("9"), "b.png": picture("25")})
    expect(page.locator(".problem")).to_contain_text(f"{odd_name}: The file is not a picture")
    expect_answer(page, "۲۵")
    expect(page.get_by_text("1 of the 3 files could not be read")).to_be_visible()
    driving.settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["text"], row["verdict"]) for row in rows] == [
        ("", "unreadable"),
        ("9", "sure"),
        ("25", "sure"),
    ]


def test_the_camera(visit):
    page = visit("/read")
    page.evaluate(
        """async (address) => {
            const image = Object.assign(new Image(), { src: address });
            await image.decode();
            const { width, height } = image;
            const canvas = Object.assign(document.createElement("canvas"), { width, height });
            setInterval(() => canvas.getContext("2d").drawImage(image, 0, 0), 50);
            navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
        }""",
        "data:image/png;base64," + base64.b64encode(picture("26")).decode(),
    )
    page.get_by_test_id("stCheckbox").get_by_text("Use the camera").click()
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.2")
    page.get_by_role("button", name="Take Photo").click()
    expect_answer(page, "۲۶")
    for part in ".answer", "[data-testid=stCameraInput]":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_hoda_is_the_default_once_present(visit):
    page = visit("/read", real=True)
    expect_answer(page, "۳")
    expect(page.get_by_text("learned from Hoda and MNIST")).to_be_visible()
