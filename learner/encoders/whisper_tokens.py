"""Whisper's tokens: byte-pair encoding, in which a token's number is also its turn to be merged."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

VOCABULARY = "vocab.json"
END, START, FIRST_LANGUAGE, TRANSCRIBE, NO_TIMES = 50257, 50258, 50259, 50359, 50363
LANGUAGES = (  # noqa: SIM905
    "en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur hr bg lt la mi ml "
    "cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo so af oc ka be tg sd gu am "
    "yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jw su"
).split()
CLOSING = ".,!?;:。，、！？،؟।…"

_RUNS = re.compile(r"'(?:s|t|re|ve|m|ll|d)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+")  # no token spans two of these
# Never written down: the marks with which Whisper notes other sounds, and what a child's "fork" must not be shown as.
_UNSAID = re.compile(rb'["#()*+/<=>@\[\\\]^_`{|}~]|\xe2\x99|^ -|fuck|shit|cunt|bitch|nigg', re.IGNORECASE)


def read_vocabulary(numbers: Mapping[str, int]) -> list[bytes]:
    """The file writes a printable byte as itself, and the others, in order, as the characters from 256 up."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = sorted(set(range(256)) - set(printable))
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + i): byte for i, byte in enumerate(others)}
    return [bytes(map(byte_of.__getitem__, text)) for text in sorted(numbers, key=numbers.__getitem__)[:END]]


class Tokenizer:
    def __init__(self, pieces: Sequence[bytes]) -> None:
        self.pieces = pieces
        self._numbers = {piece: number for number, piece in enumerate(pieces)}
        firsts = np.array([piece[:4].decode(errors="replace")[:1] for piece in pieces])
        # Of each token and END: whether it closes a text or a clause, and whether it shows that a word is over.
        self.closes = np.append(np.isin(firsts, list(CLOSING)), True)
        self.parts = self.closes | np.append(firsts == " ", True)
        self.unsaid = np.where([*map(bool, map(_UNSAID.search, pieces)), False], np.float32(-np.inf), np.float32(0))

    def encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._numbers[piece] for run in _RUNS.findall(text) for piece in self._merged(run.encode()))

    def decode(self, tokens: Iterable[int]) -> str:
        return b"".join(self.pieces[token] for token in tokens).decode(errors="ignore")

    def _merged(self, run: bytes) -> list[bytes]:
        parts = [bytes([byte]) for byte in run]
        while len(parts) > 1:
            turn, place = min((self._numbers.get(a + b, END), i) for i, (a, b) in enumerate(pairwise(parts)))
            if turn == END:
                break
            parts[place : place + 2] = [parts[place] + parts[place + 1]]
        return parts
