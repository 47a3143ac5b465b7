import codecs

import pytest

from showtell.daemon.runtime.config import Config, load_config
from showtell.learner.errors import Refused
from support import ROOT

CLEAN = """engine: svdd
camera:
  driver: firewire
  guid: 0x0814436102632fa5
  bus_speed: 800
hands_free:
  move_arm: true
"""


def load(tmp_path, contents):
    (path := tmp_path / "config.yaml").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return load_config(path)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n").rstrip(),
        f"---\n{CLEAN}speaker:\n...\n",
        CLEAN.replace("true", "Yes").replace("800", '"800"').replace("svdd", "'svdd'  # é"),
        CLEAN.replace("0x0814436102632fa5", str(0x0814436102632FA5)),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    config = load(tmp_path, saved)
    assert config == load(tmp_path, CLEAN)
    assert (config.camera.guid, config.camera.bus_speed) == (0x0814436102632FA5, 800)


@pytest.mark.parametrize(
    ("contents", "saying"),
    [
        ("camera:\n  widht: 320", 'camera.widht: unknown key; did you mean "width"'),
        ("threads: many", "threads: Input should be a valid integer"),
        ("camera: v4l2", "camera: this is a section"),
        ("camera:\n\tdriver: mock", "line 2.*spaces, not tabs"),
        ("engine: svdd\nengine: default", '"engine" is given twice'),
        ("engine:\N{NO-BREAK SPACE}svdd\nthreads: 1", "non-breaking spaces"),
        ("engine:svdd", "space after the colon"),
        ("arm:\n  driver: feetech", "port is not set"),
        ("camera:\n  driver: usb", 'camera: there is no driver "usb"; choose v4l2, firewire, feed, mock, none, or'),
        ("camera:\n  driver: nowhere:Camera", "cannot load the driver.*No module named"),
        ("arm:\n  driver: support.faulty:SpeakerThatFails", "lacks confirm_parked, engage, geometry"),
        ("speaker:\n  driver: support.faulty:SpeakerThatFails", "options.times: Field required"),
        ("speaker:\n  driver: support.faulty:SpeakerThatFails\n  options: {times: x}", "options.times: .*integer"),
        ("camera:\n  options: {url: x}", "options.url: .*takes no options"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, contents, saying):
    with pytest.raises(Refused, match=f"config.yaml.*{saying}"):
        load(tmp_path, contents)


def test_every_relative_path_starts_from_the_files_folder(tmp_path):
    config = load(tmp_path, "state: lessons\narm:\n  lerobot_calibration: arm.json")
    assert (config.state, config.arm.lerobot_calibration) == (tmp_path / "lessons", tmp_path / "arm.json")


def test_the_example_shows_the_defaults_and_an_empty_file_means_them(tmp_path):
    assert load_config(ROOT / "deploy/config.yaml") == load(tmp_path, "# nothing\n") == Config()


def test_every_key_is_in_the_docs():
    docs = "".join((ROOT / "docs" / page).read_text() for page in ("config.md", "arm.md"))
    sections = [Config, *(type(value) for value in vars(Config()).values() if hasattr(value, "model_dump"))]
    assert [key for section in sections for key in section.model_fields if f"{key}`" not in docs] == []
