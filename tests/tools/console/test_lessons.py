"""No gesture teaches, renames or drops anything but what the page shows."""

import signal

import pytest
from playwright.sync_api import expect

from showtell.hal.mock import World
from support.browsers import button, drag, keep, press, show, slow, spot, type_name, visiting
from support.daemons import lexicon, swatch
from support.feeds import fed_daemon
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("browser")


def names(robot):
    return {name: lessons for name, _, lessons in lexicon(robot).values()}


@pytest.mark.long
def test_a_thing_that_has_gone_is_never_taught_or_corrected_unseen(plain, visit):
    robot, here = plain.client, (200, 240)
    robot.mock("place", thing="star", at=(480, 240))
    robot.mock("place", thing="ball", at=here, colour=(200, 30, 30))
    page = visit()
    message = page.locator("#message")
    expect(page.locator("#tags button")).to_have_count(2)
    page.mouse.dblclick(*spot(page, here))
    expect(page.locator("#chosen")).to_have_text("Something I don't know")
    robot.mock("clear", at=here)
    robot.mock("place", thing="ball", at=here, colour=(30, 30, 200))
    type_name(page, "blue ball")
    button(page, "Teach").dblclick()
    expect(message).to_contain_text("Learned")
    assert names(robot) == {"blue ball": [1]} and robot.ask(at=here)["answer"]["name"] == "blue ball"

    page.locator("#tags button", has_text="blue ball").click()
    press(page, "Ask")
    expect(message).to_contain_text("That is")
    robot.mock("clear", at=here)
    type_name(page, "marble")
    press(page, "Correct")
    expect(page.locator("#question")).to_contain_text("blue ball")
    expect(page.locator("#question canvas")).to_be_in_viewport()
    keep(page, "correct")
    assert names(robot) == {"blue ball": [1]}
    press(page, "Correct that one")
    wait_until(lambda: "marble" in names(robot))

    # With several things in view and none chosen, the robot's guess is shown first.
    robot.mock("place", thing="cup", at=here)
    expect(page.locator("#tags button")).to_have_count(2)
    type_name(page, "cup")
    press(page, "Teach")
    expect(page.locator("#outlines .chosen")).to_be_visible()
    assert "cup" not in names(robot)
    press(page, "Teach this one")
    page.locator("#tags button", has_text="cup").click()
    expect(page.locator("#chosen")).to_contain_text("cup")

    with slow(page, "outline") as answered:
        page.mouse.dblclick(*spot(page, here))
        answered()
        robot.mock("clear", at=here)
        expect(page.locator("#tags button")).to_have_count(1)
    expect(page.locator("#hint")).to_contain_text("Click a thing")

    type_name(page, "cup")
    press(page, "Find")
    expect(message).to_contain_text("I don't see")
    expect(page.get_by_label("Name", exact=True)).to_be_empty()  # or the next thing would be taught as a cup


@pytest.mark.long
def test_the_browsers_camera_teaches_only_an_outline_that_was_shown(console, browser, fakes):
    world, camera = World(), fakes / "camera.y4m"
    world.place("ball", at=(200, 240), size=120)
    with fed_daemon() as daemon, console(daemon) as link, visiting(browser, link) as page:
        show(page, camera, world.render())
        press(page, "Use this computer's camera")
        expect(page.locator("#devices .ready", has_text="camera")).to_be_visible()
        expect(page.locator("#tags button")).to_have_count(1)
        with slow(page, "outline"):
            drag(page, (130, 170, 140, 140))
            page.keyboard.type("ball\n")
            show(page, camera, World().render())  # the hand goes, and the paused picture keeps the thing
            expect(page.locator("#hint")).to_have_text("Outlining…")
        expect(button(page, "Teach this one")).to_be_focused()
        assert names(daemon.client) == {}
        page.keyboard.press("Enter")
        expect(page.locator("#message")).to_contain_text("Learned something new")
        expect(page.locator("#tags button")).to_have_count(0)

        with slow(page, "frame"):  # the feed has a gap, as on a busy computer
            expect(page.locator("#devices .lagging")).to_have_text("camera lagging")
            world.place("star", at=(450, 240), size=120)
            show(page, camera, world.render())
            expect(page.locator("#tags button")).to_have_count(2)
            page.locator(".word").get_by_role("button", name="Find").click()
            expect(page.locator("#tags .found")).to_contain_text("ball")

        daemon.process.send_signal(signal.SIGSTOP)  # however long the robot thinks, the picture goes on
        try:
            page.evaluate(
                "async () => { for (let n = 5; n--; ) await new Promise((r) => video.requestVideoFrameCallback(r)); }"
            )
            expect(page.locator("#video")).to_be_visible()
            expect(page.locator("#frame")).to_be_hidden()
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        press(page, "Camera off")
        expect(page.locator("#blind")).to_contain_text("Waiting for a camera.")


@pytest.mark.long
def test_mending_does_what_was_chosen_once_and_says_what_it_will_do(plain, visit):
    robot, long = plain.client, "W" * 100
    for name in ("chávena", "chávena", "chávena", long):
        robot.teach(name, image=swatch(len(name)))
    page = visit(width=320, height=400)
    message, dialog = page.locator("#message"), page.locator("dialog")
    expect(page.locator("#advice")).to_contain_text("one lesson")
    expect(page.locator("#curve")).to_contain_text("Too few lessons")

    press(page, "Forget")
    expect(dialog).to_contain_text(long)
    keep(page, "narrow")
    assert page.evaluate("dialog.scrollWidth <= dialog.clientWidth && document.documentElement.scrollWidth <= 320")
    for control in (page.locator("#stop"), button(page, "Cancel")):
        expect(control).to_be_in_viewport(ratio=1)
    page.evaluate("document.addEventListener('click', (event) => (window.clicks ??= []).push(event.target.tagName))")
    button(page, "Cancel").dblclick()
    assert page.evaluate("clicks") == ["BUTTON"]

    expect(page.locator("#undo-what")).to_contain_text("taught lesson 4")
    button(page, "Undo").dblclick(delay=50)
    expect(message).to_contain_text("Undone: taught lesson 4")
    expect(page.locator("#redo-what")).to_contain_text("taught lesson 4")
    expect(page.locator("#advice")).to_contain_text("too few to judge")
    expect(message).to_be_in_viewport(ratio=1)
    assert names(robot) == {"chávena": [1, 2, 3]}
    press(page, "Redo")
    expect(page.locator(".word")).to_have_count(2)
    page.get_by_label("Filter the words").fill("CHAVENA")
    expect(page.locator(".word h3")).to_have_text(["chávena"])

    press(page, "Lesson 2")
    page.get_by_label("Erase it").check()
    expect(dialog).to_contain_text("This erases 1 lesson")
    page.keyboard.press("Enter")
    expect(message).to_have_text("Erased 1 lesson for good.")
    assert names(robot) == {"chávena": [1, 3], long: [4]}

    robot.forget(lesson=3)
    press(page, "Forgotten…")
    page.get_by_label("Lesson 3 of chávena").check()
    press(page, "Erase for good")
    wait_until(lambda: not robot.get("/v1/forgotten")["lessons"])

    robot.export(plain.folder / "all.zip")
    robot.forget("chávena", purge=True)
    page.evaluate(
        "new MutationObserver(() => (window.said ??= []).push(doing.textContent)).observe(doing, {childList: true})"
    )
    page.locator("#archive").set_input_files(plain.folder / "all.zip")
    expect(message).to_contain_text("Imported 1 lesson")
    assert "Sending the file." in page.evaluate("said")


def test_the_curve_gives_its_counts_and_a_slow_reply_to_one_rename_does_not_close_the_next(plain, visit):
    for name in "ab" * 7:
        plain.client.teach(name, image=swatch(ord(name)))
    page = visit()
    curve = page.locator("#curve").get_by_role("img")
    expect(curve).to_have_accessible_name("100% of 12 after 1 lesson, 100% of 10 after 2 lessons")
    with slow(page, "rename"):
        button(page, "Rename").press("Enter")
        page.keyboard.type("bowl\n")
        page.keyboard.press("Escape")
        page.locator(".word").last.get_by_role("button", name="Rename").press("Enter")
        page.keyboard.type("app")
    expect(page.locator("#message")).to_contain_text("bowl")
    page.keyboard.type("le\n")
    expect(page.locator(".word h3")).to_have_text(["bowl", "apple"])
