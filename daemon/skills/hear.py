"""Which word a command means: typed, recorded, or said to the robot. It listens on the caller's thread."""

import threading
from dataclasses import dataclass

from ...learner import media, names
from ...learner.errors import Refused
from ...learner.sentences.listener import Listener
from ...learner.sentences.utterance import Speech
from ..lessons.jobs import Jobs
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from ..runtime.events import Events
from ..speech.speech_input import SpeechInput
from ..speech.speech_output import SpeechOutput


@dataclass(frozen=True)
class Naming:
    """How a command gives a word. With none of these, the robot listens."""

    name: str | None = None
    word: int | None = None
    audio: bytes | Speech | None = None  # a file, or an utterance that the robot has heard
    listen: bool = False


class Hearing:
    def __init__(
        self,
        jobs: Jobs,
        listener: Listener,
        input: SpeechInput,
        output: SpeechOutput,
        config: LiveConfig,
        closing: threading.Event,
        events: Events,
    ) -> None:
        self._jobs, self._input, self._output, self._config = jobs, input, output, config
        self._closing, self._events = closing, events
        self.listener = listener  # for the worker only

    def hear(self, naming: Naming, caller: Caller) -> replies.Verdict:
        sound = self.sound(naming, caller)
        assert sound is not None
        heard = self._jobs.run(lambda known: known.verdict(self.listener.hear(known.learner, sound)))
        self._events.publish("heard", **vars(heard))
        return heard

    def which_word(self, naming: Naming, caller: Caller) -> tuple[replies.Word | None, float]:
        """The word that is meant, and the chance that it was understood. None is a spoken word that is not known."""
        if naming.name is None and naming.word is None:
            heard = self.hear(naming, caller)
            return heard.answer, heard.confidence
        return self._jobs.run(lambda vocabulary: vocabulary.word(vocabulary.resolve(naming.name, naming.word))), 1.0

    def check(self, naming: Naming) -> None:
        """Refuse a bad name before anyone is asked to speak."""
        if naming.word is not None:
            self._jobs.run(lambda vocabulary: vocabulary.resolve(naming.name, naming.word))
        elif naming.name is not None:
            names.clean(naming.name)

    def sound(self, naming: Naming, caller: Caller) -> Speech | None:
        """All of the recording, if there is one."""
        audio = naming.audio
        if audio is not None and naming.listen:
            raise Refused("bad_request", "give a recording or ask the robot to listen, not both")
        if audio is None:
            if not naming.listen and (naming.name is not None or naming.word is not None):
                return None
            self._output.hush()
            seconds = self._config.now.listen_seconds
            audio = self._input.listen(seconds, lambda: caller.gone.is_set() or self._closing.is_set())
        return self._jobs.run(lambda _: media.read_sound(audio)) if isinstance(audio, bytes) else audio
