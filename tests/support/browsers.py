"""Real browsers. SHOWTELL_BROWSER=firefox changes which; SHOWTELL_SCREENSHOTS names a folder for pictures."""

import base64
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import cv2
from playwright.sync_api import expect, sync_playwright

from .waiting import wait_until

FIREFOX = os.environ.get("SHOWTELL_BROWSER") == "firefox"
SCREENSHOT_STYLE = "sha256-YjaKGiklmz"  # Playwright adds `body {}` for a screenshot, and Firefox reports its refusal
PATIENCE_MS = 120_000  # for real encoders on a busy machine
expect.set_options(timeout=PATIENCE_MS)


def film(path, picture):
    """Makes or changes the file that the fake camera plays. Chromium reads it again for every frame."""
    height, width = picture.shape[:2]
    head = f"YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
    path.touch()
    with path.open("r+b") as file:
        file.write(head + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


def show(page, path, picture):
    """As `film`. Firefox's fake camera cannot play a file, so there a canvas stands in for it."""
    if not FIREFOX:
        return film(path, picture)
    script = """async (file) => {
      window.shown = await createImageBitmap(new Blob([Uint8Array.from(atob(file), (letter) => letter.charCodeAt())]));
      navigator.mediaDevices.getUserMedia = async () => {
        const canvas = Object.assign(document.createElement("canvas"), { width: shown.width, height: shown.height });
        const pen = canvas.getContext("2d");
        setInterval(() => pen.drawImage(shown, 0, 0), 100);
        return canvas.captureStream();
      };
    }"""
    return page.evaluate(script, base64.b64encode(cv2.imencode(".png", picture)[1]).decode())


@contextmanager
def launched(microphone=None, camera=None, firefox=FIREFOX, fake=True):
    """Chromium's fake devices play these files. Firefox's play a tone; without `fake`, it uses the system's."""
    with sync_playwright() as playwright:
        if firefox:
            prefs = {"media.navigator.streams.fake": fake, "media.navigator.permission.disabled": True}
            path = shutil.which("firefox-esr") or shutil.which("firefox")
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=prefs)
        else:
            arguments = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
            arguments += ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
            arguments += [f"--use-file-for-fake-audio-capture={microphone}%noloop"] * bool(microphone)
            arguments += [f"--use-file-for-fake-video-capture={camera}"] * bool(camera)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visiting(browser, link, width=1280, height=860):
    """A page, which must raise no error and ask for nothing from anywhere else."""
    context, faults = browser.new_context(viewport={"width": width, "height": height}), []
    context.set_default_timeout(PATIENCE_MS)
    try:
        page, home = context.new_page(), link.partition("?")[0].removeprefix("http")
        page.on("pageerror", lambda error: SCREENSHOT_STYLE in error.message or faults.append(error))
        page.on("request", lambda request: home in request.url or faults.append(request.url))
        page.goto(link)
        expect(page.locator("#state")).not_to_have_text("Connecting")
        yield page
        assert not faults, faults
    finally:
        context.close()


@contextmanager
def serving(*arguments):
    """The link that a real `showtell console` or `showtell laptop` prints."""
    command = [sys.executable, "-m", "showtell.tools.cli", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def slow(page, call):
    """The page gets its replies to this call only after the block. Gives a function that waits for the robot's."""
    hold = """(call) => {
      const [send, gate] = [fetch, new Promise((open) => (window.reply = open))];
      window.answered = false;
      window.fetch = (url, options) =>
        send(url, options).finally(() => url.split("?")[0] === `v1/${call}` && (window.answered = true) && gate);
    }"""
    page.evaluate(hold, call)
    yield lambda: wait_until(lambda: page.evaluate("answered"))
    page.evaluate("reply()")


def keep(page, name):
    if folder := os.environ.get("SHOWTELL_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", caret="initial")  # hiding it takes a style that the page forbids


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def press(page, name):
    button(page, name).click()


def spot(page, at, size=(640, 480)):
    """Where a pixel of the camera's picture is in the window."""
    page.locator("#view").scroll_into_view_if_needed()
    box = page.locator("#view").bounding_box()
    return box["x"] + at[0] * box["width"] / size[0], box["y"] + at[1] * box["height"] / size[1]


def drag(page, box, size=(640, 480)):
    x, y, width, height = box
    page.mouse.move(*spot(page, (x, y), size))
    page.mouse.down()
    page.mouse.move(*spot(page, (x + width, y + height), size), steps=2)
    page.mouse.up()


def type_name(page, name):
    page.get_by_label("Name", exact=True).fill(name)
