import pytest
from playwright.sync_api import expect

from support.browsers import FIREFOX, button, keep, press, spot, type_name
from support.daemons import swatch
from support.waiting import wait_until

pytestmark = pytest.mark.xdist_group("browser")


def halted(robot):
    return robot.status()["arm"]["halted"]


def test_stop_gets_through_while_every_connection_of_the_browser_is_held(plain, visit):
    robot, page = plain.client, visit()
    page.evaluate("window.held = []; for (let n = 0; n < 8; n++) fetch(`v1/events?${n}`).then((r) => held.push(r)); 0")
    # Firefox reports a stream only once an event has come down it.
    wait_until(lambda: robot.ask(image=swatch(1)) and page.evaluate("held.length") >= 6)
    press(page, "Stop arm")
    wait_until(lambda: halted(robot))
    expect(page.locator("#recovery")).to_be_visible()
    assert page.evaluate("held.length") == 6  # so no HTTP request could have got through


@pytest.mark.long
def test_a_fetch_is_of_the_named_thing_and_can_be_halted_from_a_dialog_and_got_going_again(plain, visit):
    robot = plain.client
    robot.post("/v1/calibrate")
    places = {"ball": (400, 220), "stapler": (240, 220)}
    for thing, at in places.items():
        robot.mock("place", thing=thing, at=at, size=60)
        places[thing] = robot.teach(thing, at=at)["sighting"]["centre"]
    # A paused picture is a JPEG, in which so small a thing has other colours for this engine.
    robot.teach("stapler", image=robot.fetch("/v1/frame"), at=places["stapler"])
    page = visit()
    page.get_by_label("Filter the words").press("Escape")
    press(page, "Rename")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()

    press(page, "Pause")
    page.mouse.click(*spot(page, places["stapler"]))
    expect(page.locator("#chosen")).to_contain_text("stapler")
    robot.mock("clear", at=places["stapler"])
    press(page, "Fetch")  # which must not reach for where the paused picture showed it
    expect(page.locator("#message")).to_contain_text("Click the thing first")
    robot.mock("place", thing="stapler", at=(240, 220), size=60)
    places["stapler"] = robot.ask(at=(240, 220))["sighting"]["centre"]

    page.locator("#tags button", has_text="stapler").click()
    type_name(page, "ball")
    assert not halted(robot)
    press(page, "Fetch to…")
    with page.expect_request("**/v1/pick") as request:
        page.mouse.click(*spot(page, (320, 300)))
    if not FIREFOX:  # which does not show a request's body
        assert request.value.post_data_json == {"name": "ball", "to": pytest.approx([320, 300], abs=2)}
    expect(page.locator("#doing")).to_have_text("The arm is moving.")
    press(page, "Rename")
    wait_until(lambda: robot.status()["arm"]["carrying"], 60)
    page.keyboard.press("Escape")
    wait_until(lambda: halted(robot))
    page.keyboard.press("Tab")
    press(page, "Cancel")
    expect(page.locator("#activity")).to_be_hidden()
    expect(button(page, "Open the gripper")).to_be_disabled()
    keep(page, "halted")

    press(page, "Resume")
    press(page, "Open the gripper")
    expect(page.locator("#message")).to_contain_text("The gripper is open")
    press(page, "Park")
    expect(page.locator("#message")).to_have_text("Parked.")
    expect(page.locator("#recovery")).to_be_hidden()
    assert robot.find("stapler")["matches"][0]["centre"] == pytest.approx(places["stapler"], abs=3)
