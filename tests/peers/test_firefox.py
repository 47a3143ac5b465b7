"""Firefox's own microphone code, on a PulseAudio device. `make peers` also runs the console's tests in Firefox."""

from playwright.sync_api import expect

from showtell.learner.percepts import RATE
from support.browsers import launched, press, serving, visiting
from support.daemons import spoken
from support.pulse import Pulse
from support.voices import said
from support.waiting import wait_until


def test_a_name_said_to_firefox_is_learned_and_the_microphone_is_closed_again(plain, monkeypatch):
    robot = plain.client
    robot.mock("place", thing="banana")
    with (
        Pulse.running(monkeypatch) as pulse,
        serving("--socket", plain.socket, "console") as link,
        launched(firefox=True, fake=False) as browser,
        visiting(browser, link) as page,
    ):
        page.locator("#tags button").click()
        page.get_by_label("Browser's mic").check()
        press(page, "Teach")
        expect(page.locator("#doing")).to_contain_text("Listening")
        wait_until(pulse.recorders)
        pulse.say(said("banana"), RATE)
        expect(page.locator("#message")).to_contain_text("Learned something new")
        wait_until(lambda: not pulse.recorders())
    assert robot.hear(spoken("banana"))["answer"]["example"] == 1
