"""The console by keyboard alone. `make peers` runs this in Firefox too."""

from playwright.sync_api import expect

from support.browsers import keep, launched, serving, visiting
from support.daemons import lexicon, photo, spoken
from support.waiting import wait_until


def test_mending_and_fetching_by_keyboard_at_phone_width(plain):
    robot = plain.client
    robot.teach("<b>x</b>", image=photo("cup"), audio=spoken("cup"))
    robot.teach(image=photo("train"), audio=spoken("train"))
    robot.mock("place", thing="stapler", at=(380, 220))
    with (
        serving("--socket", plain.socket, "console") as link,
        launched() as browser,
        visiting(browser, link, width=375) as page,
    ):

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
        key(page.locator("#tags .known"))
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
        expect(page.locator("#message")).to_contain_text("Calibrated")
        expect(page.locator("#tags button")).to_contain_text("../x")
        key(page.locator("#tags button"))
        key(page.locator("#point"))
        expect(page.locator("#message")).to_have_text("Pointed at it.")
        page.keyboard.press("End")
        expect(page.locator("#stop")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
