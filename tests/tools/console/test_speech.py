"""The page says when it listens, and what it made of a word."""

import pytest
import soundfile
from playwright.sync_api import expect

from showtell.learner.percepts import RATE
from support.browsers import FIREFOX, keep, press
from support.daemons import spoken, swatch
from support.voices import joined, over_hiss, said

pytestmark = pytest.mark.xdist_group("browser")


@pytest.mark.long
def test_a_spoken_name_shows_a_guessed_spelling_which_one_press_accepts(plain, visit, fakes):
    robot = plain.client
    robot.mock("place", thing="banana")
    page = visit()
    if FIREFOX:  # whose fake microphone cannot play a file
        page.get_by_label("Robot's mic").check()
        robot.mock("say", text="banana")
    else:
        soundfile.write(fakes / "microphone.wav", over_hiss(joined(0.8, said("banana"), 3), 0.001), RATE)
        page.get_by_label("Browser's mic").check()
    press(page, "Teach")
    expect(page.locator("#message")).to_contain_text("Learned something new")
    word = robot.hear(spoken("banana"))["answer"]
    assert word["name"] is None and word["guess"]
    question, card = page.locator("#question"), page.locator(".word")
    expect(question).to_contain_text(word["guess"])
    expect(card).to_contain_text("The spelling is a guess")
    keep(page, "guess")

    card.get_by_role("button", name="Accept it").click()
    expect(card.locator("h3")).to_have_text(word["guess"])
    expect(card).not_to_contain_text("is a guess")
    expect(question).to_be_empty()


def test_listening_can_be_cancelled_and_the_page_says_when_it_has_ended(plain, visit):
    robot = plain.client
    robot.teach("disc", image=swatch(1))
    robot.mock("place", thing="cup")
    page = visit()
    message = page.locator("#message")
    for way in ("Robot's mic", "Browser's mic"):
        page.get_by_label(way).check()
        press(page, "Teach")
        expect(page.locator("#doing")).to_contain_text("Listening")
        page.keyboard.press("Escape") if way == "Robot's mic" else press(page, "Cancel")
        expect(message).to_have_text("Stopped.")
        expect(page.locator("#activity")).to_be_hidden()
    status = robot.status()
    assert (status["lessons"], status["listening"], status["arm"]["halted"]) == (1, False, False)

    plain.kill()
    expect(page.locator("#state")).to_have_text("Not ready")
    expect(page.locator("#activity")).to_be_hidden()
    press(page, "Stop arm")
    expect(message).to_contain_text("cut its power")


@pytest.mark.long
@pytest.mark.skipif(FIREFOX, reason="its fake microphone cannot play a file")
def test_a_sentence_that_begins_late_is_heard_to_its_end(plain, visit, fakes):
    plain.client.mock("place", thing="banana")
    late = joined(5, said("okay so this thing is called a banana"), 3)
    soundfile.write(fakes / "microphone.wav", over_hiss(late, 0.001), RATE)
    page = visit()
    page.get_by_label("Browser's mic").check()
    press(page, "Teach")
    expect(page.locator("#message")).to_contain_text("Learned something new")
    assert plain.client.words()["words"][0]["guess"] == "banana"
