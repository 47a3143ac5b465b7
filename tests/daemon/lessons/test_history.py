from support.daemons import swatch


def test_it_says_what_undo_and_redo_would_do_and_what_lingers_after_forgetting(plain):
    robot = plain.client
    assert robot.get("/v1/history") == {"undo": None, "redo": None}
    for number, name in enumerate(["cup", "fork", "fork"]):
        robot.teach(name, image=swatch(number))
    robot.forget("cup")
    robot.undo()
    history = robot.get("/v1/history")
    assert (history["undo"]["summary"], history["redo"]["summary"]) == ('taught lesson 3 as "fork"', 'forgot "cup"')
    assert robot.get("/v1/forgotten") == {"lessons": []}
    robot.redo()
    robot.forget(lesson=3)
    lingering = [{"id": 1, "word": 1, "name": "cup"}, {"id": 3, "word": 2, "name": "fork"}]
    assert robot.get("/v1/forgotten")["lessons"] == lingering
    robot.forget(lesson=1, purge=True)
    assert robot.get("/v1/forgotten")["lessons"] == lingering[1:] and robot.get("/v1/history")["undo"] is None
