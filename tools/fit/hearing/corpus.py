"""What the thresholds are fitted on: the recordings in `fit/`, and names and sentences in two Piper voices."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....learner.encoders.models import Models
from ....learner.errors import Refused
from ....learner.media import read_sound
from ....learner.percepts import RATE, Sound
from ....learner.sentences.listener import Listener
from ....learner.sentences.patterns import Patterns
from ....learner.sentences.utterance import Utterance
from ...bench.labelled import thirds
from ...folders import SOUNDS, by_name
from ..words import voices
from ..words.corpus import VERSIONS, is_held_out
from ..words.rooms import recorded

# None of these names or sentences is in a benchmark.
FAMILIES = (
    ("hat", "my hat", "Tom's hat", "green hat", "straw hat"),
    ("brush", "paint brush", "hair brush", "old brush", "your brush"),
    ("tea", "tea spoon", "tea bag", "tea towel", "mint tea"),
    ("paper", "paper clip", "paper bag", "paper plate", "sand paper"),
    ("box", "big box", "black box", "lunch box", "Sara's box"),
    ("water", "water can", "water glass", "water melon", "soda water"),
    ("juice", "apple juice", "orange juice", "lemon juice", "grape juice"),
    ("cable", "long cable", "white cable", "power cable", "short cable"),
)
SINGLES = (  # noqa: SIM905
    "lamp kettle marmalade calculator sponge ketchup ruler magnet biscuit torch guacamole sock thermos pliers "
    "croissant gizmo tiramisu domino whisk blicket dax fendle zorbo wug tomato envelope prosecco gnocchi Rufus battery"
).split()
# Things about a home, as a language model spelt them, by espeak-ng's voice. None is in Arabic script.
FOREIGN = {
    "de": "Tasse Löffel Schere Schlüssel Flasche Brille Teller Kerze Handschuh Seife Gabel Kissen Apfel Zange Becher",
    "es": "taza cuchara tijeras llave botella gafas plato vela guante jabón tenedor cojín manzana pinza vaso",
    "pl": "kubek łyżka nożyczki klucz butelka okulary talerz świeca rękawica mydło widelec poduszka jabłko młotek",
    "tr": "fincan kaşık makas anahtar şişe gözlük tabak mum eldiven sabun çatal yastık elma çekiç bardak",
    "ru": "чашка ложка ножницы ключ бутылка очки тарелка свеча перчатка мыло вилка подушка яблоко молоток стакан",
    "el": "κούπα κουτάλι ψαλίδι κλειδί μπουκάλι γυαλιά πιάτο κερί γάντι σαπούνι πιρούνι μαξιλάρι μήλο σφυρί",
    "ko": "컵 숟가락 가위 열쇠 물병 안경 접시 양초 장갑 비누 포크 베개 사과 망치",
}
FOREIGN_PATTERNS = {
    "de": "{} nennt man das",
    "es": "a esto le decimos {}",
    "pl": "tutaj mamy {}",
    "tr": "buna {} denir",
    "ru": "вот здесь лежит {}",
    "el": "αυτό είναι ένα {}",
    "ko": "이것은 {} 입니다",
}
PATTERNED = "this is a {}", "where is the {}", "give me the {} please", "can you find the {}", "no, that is a {}"
FREE = (
    "I think I left the {} on the shelf",
    "we need a small {} for tomorrow",
    "have you seen that {} anywhere",
    "I'll take one large {} and nothing else",
    "put the new {} next to the window",
    "she asked for some {}",
)
TAKES = 8  # of a real word
HARSHNESS = 0.5


class Take(NamedTuple):
    group: str
    name: str
    speaker: str
    said: Utterance


class Corpus:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.listener = Listener(Models(), Patterns())
        self.files = {group: by_name(data / "fit" / group, SOUNDS) for group in VERSIONS}
        self.names = [name for family in FAMILIES for name in family] + SINGLES
        self._babble = [read_sound(paths[0].read_bytes()) for paths in list(self.files["eccc"].values())[:60]]

    @cached_property
    def held_out(self) -> list[Take]:
        """The real words that the heads were not fitted on, as recorded and again in a synthetic room."""
        return self._takes(
            (group + ", spoiled" * spoil, word, _speaker(path), self._read(path, spoil))
            for group, words in self.files.items()
            for word, paths in words.items()
            for path in paths[: TAKES * is_held_out(word)]
            for spoil in (False, True)
        )

    @cached_property
    def crowd(self) -> list[Take]:
        """One recording of each other word, to make a large vocabulary."""
        others = {word: paths[0] for own in self.files.values() for word, paths in own.items() if not is_held_out(word)}
        return self._takes(("", word, "", self._read(path, False)) for word, path in others.items())

    @cached_property
    def spelt(self) -> list[Take]:
        """Real words whose spelling is sure. Every third is spoiled."""
        chosen = [
            (group, word, path)
            for group, most in (("commands", 10), ("eccc", 1), ("mandarin", 2))
            for word, paths in list(self.files[group].items())[:200]
            for path in paths[len(word) % 3 :][:most]
        ]
        return self._takes((*each[:2], "", self._read(each[2], i % 3 == 0)) for i, each in enumerate(chosen))

    @cached_property
    def alone(self) -> list[Take]:
        """Each name twice in each voice."""
        return self._takes(
            ("names", name, voice, self.say(name, voice, take))
            for name in self.names
            for voice in voices.PIPER_VOICES
            for take in range(2)
        )

    @cached_property
    def foreign(self) -> list[Take]:
        """Their group is the language. Each is said by espeak-ng, and with the accent of a Piper voice."""
        return self._takes(
            (language, name, "", sound)
            for language, names in FOREIGN.items()
            for i, name in enumerate(names.split())
            for sound in (
                np.pad(voices.espeak(name, f"{language}+{voices.VARIANTS[i]}"), RATE // 4),
                self.say(name, voices.PIPER_VOICES[i % 2], i // 2 % 2, language),
            )
        )

    @cached_property
    def noises(self) -> list[Utterance]:
        """The first third of the real coughs, knocks and alarms. The heads have seen too many synthetic ones."""
        kinds = thirds(list(by_name(self.data / "not_words", SOUNDS).values()))[0]
        sounds = (self._read(path, False) for paths in kinds for path in paths)
        return [take.said for take in self._takes(("", "", "", sound) for sound in sounds)]

    def sentences(self, patterns: tuple[str, ...], each: int) -> list[Take]:
        """Their group is the pattern."""
        chosen = [
            (patterns[(i + turn) % len(patterns)], name, voices.PIPER_VOICES[(i // len(patterns) + turn) % 2], i % 2)
            for i, name in enumerate(self.names)
            for turn in range(each)
        ]
        return self._takes(
            (pattern, name, voice, self.say(pattern.format(name), voice, take)) for pattern, name, voice, take in chosen
        )

    def foreign_sentences(self, language: str) -> list[Take]:
        """One pattern with several names. Two at a time are in one voice, of espeak-ng's or Piper's."""
        pattern, sounds = FOREIGN_PATTERNS[language], []
        for i, name in enumerate(FOREIGN[language].split()[:8]):
            voice, text = ("m3", *voices.PIPER_VOICES, "f3")[i // 2], pattern.format(name)
            is_piper = voice in voices.PIPER_VOICES
            sound = self.say(text, voice, 0, language) if is_piper else voices.espeak(text, f"{language}+{voice}")
            sounds.append((pattern, name, voice, np.pad(sound, RATE // 4)))
        return self._takes(sounds)

    def say(self, text: str, voice: str, take: int = 0, language: str = "en-us") -> Sound:
        """Take 0 is clean."""
        sound = voices.piper(voices.phonemes(text, language), voice, 1.2 - 0.15 * take)
        return self._spoil(sound, f"{text} {voice} {take}") if take else np.pad(sound, RATE // 4)

    def _read(self, path: Path, spoil: bool) -> Sound:
        sound = read_sound(path.read_bytes())
        return self._spoil(sound, f"{path.parent.name} {path.name}") if spoil else sound

    def _spoil(self, sound: Sound, seed: str) -> Sound:
        return recorded(np.random.default_rng(zlib.crc32(seed.encode())), sound, self._babble, HARSHNESS)

    def _takes(self, sounds: Iterable[tuple[str, str, str, Sound]]) -> list[Take]:
        takes = []
        for group, name, speaker, sound in sounds:
            with suppress(Refused):
                takes.append(Take(group, name, speaker, self.listener.utterance(sound)))
        return takes


def _speaker(path: Path) -> str:
    return path.stem.split("_")[0]
