"""A long visit to the console in Chromium, with the real engine."""

import soundfile
from playwright.sync_api import expect

from showtell.learner.percepts import RATE
from support.browsers import launched, press, serving, visiting
from support.voices import joined, over_hiss
from support.waiting import wait_until


def test_a_teaching_visit_with_real_pictures_and_recordings(daemon, tmp_path, data):
    robot = daemon.client
    things = {name: sorted((data / "objects/everyday150" / name).iterdir()) for name in ("apple", "bike", "butterfly")}
    takes = {word: sorted((data / "words/arabic40" / word).glob("*_1.flac")) for word in ("forward", "options")}
    soundfile.write(
        tmp_path / "microphone.wav", over_hiss(joined(0.8, soundfile.read(takes["options"][0])[0], 3), 0.001), RATE
    )
    with (
        serving("--socket", daemon.socket, "console") as link,
        launched(tmp_path / "microphone.wav") as browser,
        visiting(browser, link) as page,
    ):
        message, tags = page.locator("#message"), page.locator("#tags button")
        page.locator("#picture").set_input_files(things["apple"][0])
        tags.click()
        page.get_by_label("Name", exact=True).fill("maçã")
        page.keyboard.press("Enter")
        expect(tags).to_contain_text("maçã")

        for name, way in (("bike", "Robot's mic"), ("butterfly", "Browser's mic")):
            robot.mock("clear")
            expect(tags).to_have_count(0)
            robot.mock("place", image=things[name][0], at=(320, 240), size=170)
            page.get_by_role("button", name="Unknown thing").click()
            page.get_by_label(way).check()
            if name == "bike":
                robot.mock("say", audio=takes["forward"][0])
            press(page, "Teach")
            expect(page.locator("#level")).to_be_visible()
            expect(message).to_contain_text("Learned something new")
        heard = robot.hear(takes["options"][1])["answer"]
        assert heard["example"] == 3

        robot.mock("clear")
        for name, spot in zip(things, ((130, 150), (330, 320), (510, 140)), strict=True):
            robot.mock("place", image=things[name][1], at=spot, size=170, angle=30)
        expect(tags.filter(has_text="maçã")).to_be_visible()
        page.get_by_label("Typing").check()
        page.get_by_label("Name", exact=True).fill("MAÇÃ")
        press(page, "Find")
        expect(page.locator("#tags .found")).to_contain_text("maçã")
        press(page, "Ask")
        expect(page.locator("#reasons img").first).to_have_attribute("alt", "Lesson 1")
        page.get_by_label("Name", exact=True).fill("reineta")
        press(page, "Correct")
        page.locator("#tags button", has_text="reineta").click()
        press(page, "No, it isn't")
        expect(page.locator(".word", has_text="reineta")).to_contain_text("Not")
        press(page, "Undo")
        expect(message).to_contain_text("Undone")

        card = page.locator(".word", has_text="reineta")
        card.get_by_role("button", name="Merge").click()
        page.get_by_label("Word", exact=True).select_option(label="maçã")
        page.locator("dialog").get_by_role("button", name="Merge").click()
        expect(card).to_contain_text("2 of 2 known")
        press(page, "Undo")
        expect(page.locator(".word")).to_have_count(4)

        robot.mock("unplug", device="camera")
        expect(page.locator("#troubles")).to_contain_text("mock plug camera")
        press(page, "Stop arm")
        wait_until(lambda: robot.status()["arm"]["halted"])
