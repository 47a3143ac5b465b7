import json
import statistics

import numpy as np
import pytest

from showtell.learner.errors import Refused
from showtell.tools.cli.main import main
from showtell.tools.evaluate import splits
from showtell.tools.evaluate.dataset import choose
from showtell.tools.evaluate.teacher import set_aside
from showtell.tools.folders import PICTURES
from support.daemons import spoken, swatch

CHEAP = "--engine", "support.cheap:ByColourAlone"


def write(folder, files):
    for path, contents in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(contents)
    return folder


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments)]) == 0
    printed = capsys.readouterr().out
    return json.loads(printed) if "--json" in arguments else printed


def test_train_and_test_are_splits_and_a_corrupt_file_is_named_and_left_out(tmp_path, capsys):
    # Half of the test pictures have the other name's colour, so any that were taught would show in the scores.
    files = {f"train/{name}/{i}.png": swatch(colour) for name, colour in (("a", 3), ("b", 48)) for i in range(4)}
    files |= {f"test/{name}/{colour}.png": swatch(colour) for name in "ab" for colour in (3, 48)}
    write(
        tmp_path, files | {"test/new/0.png": swatch(12), "train/a/cut.jpg": swatch(1)[:60], "val/a/0.png": swatch(48)}
    )
    seen = evaluate(capsys, "objects", "--images", tmp_path, *CHEAP, "--json")
    assert (seen["one_lesson"], seen["all_lessons"], seen["pictures"]) == (0.5, 0.5, 13)
    assert ["val" in seen["left_out"][0], "cut.jpg" in seen["left_out"][1]] == [True, True]
    taught = evaluate(capsys, "protocol", "--images", tmp_path, *CHEAP, "--json")
    assert (taught["learned"], taught["global_precision"], taught["final_precision"]) == (2, 1, 0.5)
    assert "cut.jpg" in evaluate(capsys, "protocol", "--images", tmp_path, *CHEAP, "--runs", 2)


def test_splits_with_no_names_are_refused_but_a_toy_train_is_a_name(tmp_path):
    write(tmp_path, {"train/0.png": swatch(1), "test/0.png": swatch(2)})
    with pytest.raises(Refused, match="manifest"):
        choose(tmp_path, PICTURES, 0, None, 1)
    assert list(choose(write(tmp_path, {"car/0.png": swatch(3)}), PICTURES, 0, None, 1).files) == [
        "car",
        "test",
        "train",
    ]


def test_each_run_is_that_of_its_seed_alone_and_their_spread_is_given(tmp_path, capsys):
    write(tmp_path, {f"{name}/{i}.png": swatch(i * step % 7) for name, step in (("a", 1), ("b", 3)) for i in range(5)})
    arguments = "objects", "--images", tmp_path, *CHEAP
    several = evaluate(capsys, *arguments, "--runs", 5, "--json")
    assert several["runs"][3:4] == evaluate(capsys, *arguments, "--seed", 3, "--json")["runs"]
    spread = statistics.stdev(run["one_lesson"] for run in several["runs"])
    assert several["spread"]["one_lesson"] == spread > 0
    assert f"{several['one_lesson']:.1%} ± {100 * spread:.1f}" in evaluate(capsys, *arguments, "--runs", 5)


def test_recordings_are_split_by_a_manifest(tmp_path, capsys):
    takes = [(word, voice) for word in ("cup", "banana") for voice in range(2)]
    write(tmp_path, {f"{word}{voice}.flac": spoken(word, voice) for word, voice in takes})
    lines = [f"{word}{voice}.flac,{word},{voice},{'test' if voice else 'train'}" for word, voice in takes]
    (tmp_path / "set.csv").write_text("\n".join(["file,word,speaker,split", *lines]))
    printed = evaluate(capsys, "words", "--words", tmp_path / "set.csv")
    assert "2 speakers" in printed and printed.count("100.0%") == 2 and "folds" not in printed


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('path,name\na/1.png,"chávena, azul"\n2.png,42\n', "utf-8"),
        (',Label, File \r\n0,"chávena, azul", a\\1.png\r\n\r\n1,42,2.png\r\n,,\r\n', "utf-8-sig"),
        ("image;class;note\ra/1.png;chávena, azul\r2.png;42;x", "cp1252"),
        ("path\tname\r\na/1.png\tchávena, azul\r\n2.png\t42\r\n", "utf-16"),
    ],
)
def test_a_manifest_as_people_save_one_works_like_a_clean_one(tmp_path, text, encoding):
    write(tmp_path, {"a/1.png": swatch(1), "2.png": swatch(2), "set.csv": text.encode(encoding)})
    files = choose(tmp_path / "set.csv", PICTURES, 0, None, 1).files
    assert files == {"42": [tmp_path / "2.png"], "chávena, azul": [tmp_path / "a/1.png"]}


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("", "headings"),
        ("path,name", "0 names"),
        ("1.png,a\n2.png,b", "headings"),
        ("path,name\n1.png,a\n./1.png,b", "line 3: './1.png' is on line 2 too"),
        ("path,name\n1.png,a\n2.png", "line 3: the name is empty"),
        ("path,name\n1.png,a,b", "line 2: it has too many cells"),
        ('path,name\n1.png,"a\n2.png,b', "not CSV"),
        ("path,name,split\n1.png,a,trian", "line 2: the split is 'trian'"),
        ("path,name,split\n1.png,a,test\n2.png,b,test", "only test"),
        ("path,name,split,group\n1.png,a,train,x\n2.png,a,test,x\n3.png,b,train,y", "in both train and test"),
        ("path,name\n1.png,a\n2.png,b", "1.png: no such file"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(tmp_path, text, saying):
    (tmp_path / "set.csv").write_text(text)
    with pytest.raises(Refused, match=saying):
        choose(tmp_path / "set.csv", PICTURES, 0, None, 1)


@pytest.mark.parametrize("groups", [2, 3, 5])
def test_no_stated_group_is_both_taught_and_asked_about(tmp_path, groups):
    rows = [(f"{name}{i}.png", name, f"g{i % groups}") for name in "ab" for i in range(10)]
    write(tmp_path, {path: swatch(1) for path, *_ in rows})
    (tmp_path / "set.csv").write_text("\n".join(map(",".join, [("path", "name", "group"), *rows])))
    dataset = choose(tmp_path / "set.csv", PICTURES, 0, None, 4)
    examples = [splits.Example(name, None, group) for _, name, group in rows]
    for rng in map(np.random.default_rng, range(5)):
        deck, aside = (set(map(dataset.source_of, part)) for part in set_aside(dataset, "a", rng))
        assert deck and aside and not deck & aside
        few = splits.few_lessons(examples, 3, rng, apart=True)
        assert len(few[0]) == 6
        for split in (few, *splits.folds(examples, 10, rng, apart=True)):
            taught, asked = ({(each.name, each.source) for each in part} for part in split)
            assert asked and not taught & asked
