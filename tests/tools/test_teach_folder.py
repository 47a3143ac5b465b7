import json

from support.daemons import lexicon, showtell, swatch


def test_all_that_is_not_taught_is_named_and_litter_is_not(plain, tmp_path):
    taught = ["cup/1.png", "cup/2.JFIF"]
    litter = ["@eaDir/1.png", "cup/@eaDir/1.png", "$RECYCLE.BIN/1.png", "cup/Thumbs.db", "cup/._1.png"]
    named = ["cup/more/3.png", "cup/notes.txt", "fork/word.wav", "loose.png"]
    for name in taught + litter + named:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(swatch(1))
    done = showtell(plain, "--json", "teach", "--from", tmp_path)
    ignored = [each["file"] for each in json.loads(done.stdout)["ignored"]]
    assert ignored == [str(tmp_path / name) for name in ("cup/more", *named[1:])]
    assert all(name in done.stderr for name in ignored) and done.returncode == 0
    assert list(lexicon(plain.client).values()) == [("cup", [], [1, 2])]


def test_no_direction_mark_reaches_the_terminal(plain):
    plain.client.teach("a\u202eb", image=swatch(1))
    assert "ab" in showtell(plain, "words").stdout
    assert '"cd"' in showtell(plain, "find", "c\u202ed").stderr
