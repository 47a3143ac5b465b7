"""Whole visits, with the real engine."""

import pytest
import soundfile
from playwright.sync_api import expect

from showtell.learner.percepts import RATE
from support.browsers import FIREFOX, keep, press, visiting
from support.daemons import lexicon, photo, spoken
from support.voices import joined, over_hiss
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("browser")


@pytest.mark.skipif(FIREFOX, reason="its fake microphone cannot play a file")
def test_a_teaching_visit_with_real_pictures_and_recordings(daemon, console, browser, fakes, data):
    robot = daemon.client
    things = {name: sorted((data / "objects/everyday150" / name).iterdir()) for name in ("apple", "bike", "butterfly")}
    takes = {word: sorted((data / "words/arabic40" / word).glob("*_1.flac")) for word in ("forward", "options")}
    soundfile.write(
        fakes / "microphone.wav", over_hiss(joined(0.8, soundfile.read(takes["options"][0])[0], 3), 0.001), RATE
    )
    with console(daemon) as link, visiting(browser, link) as page:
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


def test_mending_and_fetching_by_keyboard_at_phone_width(daemon, console, browser):
    robot = daemon.client
    robot.teach("<b>x</b>", image=photo("cup"), audio=spoken("cup"))
    robot.teach(image=photo("train"), audio=spoken("train"))
    robot.mock("place", thing="stapler", at=(380, 220))
    with console(daemon) as link, visiting(browser, link, width=375) as page:

        def key(locator):
            locator.focus()
            page.keyboard.press("Enter")

        expect(page.locator(".word h3").last).to_have_text("<b>x</b>")
        key(page.locator("#tags button"))
        expect(page.locator("#tags button")).to_be_focused()
        key(page.locator("#ask"))
        expect(page.locator("#message")).to_contain_text("I don't know")

        # A correction rules out the rejected word, so saying that very word leaves the robot unsure.
        robot.mock("clear")
        robot.mock("place", thing="train", at=(380, 220))
        expect(page.locator("#tags button")).to_contain_text("word 2")
        key(page.locator("#tags button"))
        page.get_by_label("Robot's mic").check()
        robot.mock("say", text="train")
        with page.expect_request("**/lessons/2/recording"):
            key(page.locator("#correct"))
        expect(page.get_by_role("button", name="Same word")).to_be_focused()
        keep(page, "phone")
        expect(page.locator(".word")).to_have_count(3)  # or the two from before would pass for the two after
        page.keyboard.press("Enter")
        expect(page.locator(".word")).to_have_count(2)

        key(page.get_by_role("button", name="Rename").first)
        page.keyboard.type("../x")
        page.keyboard.press("Enter")
        expect(page.locator(".word h3").first).to_have_text("../x")
        key(page.get_by_role("button", name="Lesson 3"))
        page.get_by_label("Forget it").press("Space")
        page.keyboard.press("Enter")
        wait_until(
            lambda: (
                [(name, lessons) for name, _, lessons in lexicon(robot).values()] == [("<b>x</b>", [1]), ("../x", [2])]
            )
        )

        key(page.locator("#calibrate"))
        expect(page.locator("#message")).to_contain_text("Calibrated", timeout=60_000)
        expect(page.locator("#tags button")).to_contain_text("../x")
        key(page.locator("#tags button"))
        key(page.locator("#point"))
        expect(page.locator("#message")).to_have_text("Pointed at it.")
        page.keyboard.press("End")
        expect(page.locator("#stop")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
