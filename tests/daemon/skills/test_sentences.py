"""Names in sentences, through the socket. Where vision plays no part, the engine is one that costs nothing."""

import pytest

from showtell.learner import media
from showtell.tools.client import ShowtellError
from support.daemons import on_disk, showtell, spoken, swatch, trace_of
from support.voices import joined, said, seconds, sentence


def flac(*parts):
    return media.flac(joined(0.2, *parts, 0.2))


def heard(robot, audio):
    return (robot.hear(audio)["answer"] or {}).get("id")


def test_a_typed_name_is_heard_alone_and_in_sentences_and_a_spoken_lesson_joins_it(plain):
    robot, names = plain.client, ("banana", "coffee", "iced coffee", "coffee cup", "<b>&", "🙂")
    words = {name: robot.teach(name, image=swatch(i))["word"]["id"] for i, name in enumerate(names)}
    assert heard(robot, spoken("banana", 1)) == words["banana"]
    assert heard(robot, flac(sentence("bring me the banana please"))) == words["banana"]
    assert heard(robot, flac(sentence("I would like a large iced coffee with some milk"))) == words["iced coffee"]
    assert heard(robot, spoken("screwdriver")) is heard(robot, flac(sentence("coffee pot"))) is None
    assert robot.teach(image=swatch(0), audio=spoken("banana", 1))["word"]["id"] == words["banana"]
    robot.rename(words["coffee"], "screwdriver")
    assert heard(robot, spoken("screwdriver")) == words["coffee"]


def test_a_lesson_in_a_sentence_plays_the_name_keeps_the_whole_and_is_purged_whole(plain):
    robot = plain.client
    taught = robot.teach(image=swatch(1), audio=flac(sentence("this is a screwdriver")))
    other = robot.teach(image=swatch(12), audio=flac(sentence("this is a banana")))
    word, lesson = taught["word"]["id"], taught["lesson"]
    assert other["new_word"] and (taught["word"]["name"], taught["word"]["guess"]) == (None, "screwdriver")
    name, whole = (media.read_sound(robot.fetch(f"/v1/lessons/{lesson}/{kind}")) for kind in ("recording", "utterance"))
    assert 0.5 < seconds(name) < seconds(whole) - 0.3
    assert heard(robot, flac(said("screwdriver", 1))) == word
    assert heard(robot, flac(sentence("somebody moved the screwdriver yesterday", "rms"))) == word

    assert "banana? (a guess)" in showtell(plain, "words").stdout
    assert showtell(plain, "rename", "--word", other["word"]["id"], "--accept").returncode == 0
    assert [(each["name"], each["guess"]) for each in robot.words()["words"]] == [
        (None, "screwdriver"),
        ("banana", None),
    ]

    traces = [trace_of(robot, lesson, "utterance"), b"screwdriver"]
    assert all(trace in on_disk(plain) for trace in traces)
    assert showtell(plain, "forget", "--word", word, "--purge", "--yes").returncode == 0
    assert not any(trace in on_disk(plain) for trace in traces)


def test_the_second_lesson_shows_an_unknown_pattern_and_undo_takes_that_back(plain):
    def length(lesson):
        return seconds(media.read_sound(robot.fetch(f"/v1/lessons/{lesson}/recording")))

    robot = plain.client
    first = robot.teach(image=swatch(1), audio=flac(sentence("over here we have the screwdriver")))
    whole = length(first["lesson"])
    second = robot.teach(image=swatch(12), audio=flac(sentence("over here we have the banana")))
    assert second["new_word"] and length(first["lesson"]) < whole - 0.5
    assert [heard(robot, spoken(name, 1)) for name in ("screwdriver", "banana")] == [
        taught["word"]["id"] for taught in (first, second)
    ]
    assert [word["guess"] for word in robot.words()["words"]] == ["screwdriver", "banana"]
    robot.undo()
    assert length(first["lesson"]) == whole


@pytest.mark.parametrize(
    "pattern",
    [
        "{} is the word for it",
        "you are looking at a {} right now",
        "this is a {} if I am not mistaken",  # a shipped pattern fits its beginning
    ],
)
@pytest.mark.long
def test_a_name_is_cut_from_the_start_or_the_middle_of_an_unknown_pattern(plain, pattern):
    robot, names = plain.client, ("calculator", "banana", "umbrella")
    lessons = [
        robot.teach(image=swatch(3 * 4**i), audio=flac(sentence(pattern.format(name)))) for i, name in enumerate(names)
    ]
    assert all(lesson["new_word"] for lesson in lessons)
    assert [heard(robot, flac(sentence(name, "rms"))) for name in names] == [each["word"]["id"] for each in lessons]


@pytest.mark.long
def test_a_pattern_is_learned_from_things_that_look_alike_and_their_names_keep_what_they_share(robot):
    names = ("yellow mug", "yellow mug", "purple mug")
    said = (
        flac(sentence(f"over here we have the {name}", voice))
        for name, voice in zip(names, ("slt", "awb", "slt"), strict=True)
    )
    words = [robot.teach(image=swatch(1), audio=audio)["word"]["id"] for audio in said]
    assert words[0] == words[1] != words[2]
    assert [heard(robot, flac(sentence(name, "rms"))) for name in names] == words


@pytest.mark.long
def test_a_sentence_that_is_refused_as_too_long_still_shows_its_pattern(plain):
    robot, pattern = plain.client, "the next thing that I should very much like you to remember is called {}"
    with pytest.raises(ShowtellError, match="too long"):
        robot.teach(image=swatch(1), audio=flac(sentence(pattern.format("banana"))))
    taught = robot.teach(image=swatch(12), audio=flac(sentence(pattern.format("screwdriver"))))
    assert heard(robot, flac(sentence("screwdriver", "rms"))) == taught["word"]["id"]


def test_a_name_said_alone_keeps_what_it_shares_with_one_that_was_taught_in_a_sentence(plain):
    robot = plain.client
    robot.teach(image=swatch(1), audio=flac(sentence("this is a small coffee cup")))
    taught = robot.teach(image=swatch(12), audio=flac(sentence("yellow coffee cup")))
    assert heard(robot, flac(sentence("yellow coffee cup", "rms"))) == taught["word"]["id"]
    assert heard(robot, flac(sentence("yellow", "rms"))) is None


def test_names_that_share_a_part_stay_apart(plain):
    robot, names = plain.client, ("my mug", "Ana's mug", "red mug", "blue mug", "coffee cup")
    assert all(robot.teach(image=swatch(1), audio=flac(sentence(name)))["new_word"] for name in names)
    assert heard(robot, flac(sentence("coffee pot"))) is None
