"""Hands-free mode in the console. `make peers` runs this in Firefox too."""

import pytest
from playwright.sync_api import expect

from support.browsers import drag, keep, launched, press, serving, slow, visiting
from support.daemons import spoken, swatch


@pytest.mark.timeout(900)
def test_the_switch_holds_and_the_page_tells_what_was_ignored_and_learned(plain):
    robot = plain.client
    robot.teach("disc", image=swatch(1))
    robot.mock("place", thing="cup", at=(320, 240))
    with serving("--socket", plain.socket, "console") as link, launched() as browser, visiting(browser, link) as page:
        message, question = page.locator("#message"), page.locator("#question")
        with slow(page, "hands-free"):
            page.get_by_label("Hands-free").dblclick()
        expect(page.locator("#activity")).to_be_hidden()
        assert not robot.status()["hands_free"]
        page.get_by_label("Hands-free").check()
        expect(page.locator("#doing")).to_have_text("Listening.")

        robot.mock("say", text="train")
        expect(message).to_contain_text("that is no word that I know")
        keep(page, "ignored")
        drag(page, (255, 170, 130, 140))  # which shows the robot nothing, so it must not invite a name
        expect(page.locator("#chosen")).to_have_text("Something I don't know")
        assert "Ignored" in message.inner_text()

        word = robot.teach(image=swatch(40), audio=spoken("train"))["word"]
        expect(question).to_contain_text(word["guess"])
        press(page, "Type it…")
        page.keyboard.type("comboio\n")
        expect(page.locator(".word h3").first).to_have_text("comboio")
        expect(question).to_be_empty()  # or the guess could still replace that name
