import numpy as np
import pytest

from showtell.hal.audio.espeak import synthesise


@pytest.mark.parametrize("text", ["cup", "تفاحة", "-w spoken.wav", "$(touch spoken.wav)", "a\0b\x01 9S"])
def test_any_text_is_spoken_and_never_obeyed(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples, rate = synthesise(text)
    assert samples.dtype == np.float32
    assert len(samples) > rate / 4
    assert not list(tmp_path.iterdir())


def test_nothing_to_say_no_such_voice_and_no_espeak_all_give_none(monkeypatch):
    assert synthesise("") is None
    assert synthesise("cup", "xx-no-such") is None
    monkeypatch.setenv("PATH", "")
    assert synthesise("cup") is None
