import pytest
import soundfile
from playwright.sync_api import expect

from showtell.learner.percepts import RATE
from support.browsers import FIREFOX, keep, press, visiting
from support.daemons import lexicon, photo, spoken
from support.voices import joined, over_hiss, said
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("browser")


def test_mending_and_fetching_by_keyboard_at_phone_width(plain, console, browser):
    robot = plain.client
    robot.teach("<b>x</b>", image=photo("cup"), audio=spoken("cup"))
    robot.teach(image=photo("train"), audio=spoken("train"))
    robot.mock("place", thing="stapler", at=(380, 220))
    with console(plain) as link, visiting(browser, link, width=375) as page:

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
        key(page.locator("#tags button", has_text="word 2"))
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


@pytest.mark.skipif(FIREFOX, reason="its fake microphone cannot play a file")
def test_a_name_said_to_the_browser_is_learned(plain, visit, fakes):
    soundfile.write(fakes / "microphone.wav", over_hiss(joined(0.8, said("banana"), 3), 0.001), RATE)
    plain.client.mock("place", thing="banana")
    page = visit()
    page.get_by_label("Browser's mic").check()
    press(page, "Teach")
    expect(page.locator("#message")).to_contain_text("Learned something new")
    assert plain.client.hear(spoken("banana"))["answer"]["example"] == 1
