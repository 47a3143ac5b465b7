"""Arguments and sentences that several commands share."""

import argparse
import json
import sys

from ..client import Client

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..client import Reply

POINTING = ("image", "at", "box", "include", "exclude")
_UNPRINTED = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def numbers(shape: str) -> Callable[[str], list[int]]:
    """An argument type for whole numbers with commas between them, as `shape` shows."""

    def parse(text: str) -> list[int]:
        try:
            values = [int(part) for part in text.split(",")]
        except ValueError:
            values = []
        if len(values) != shape.count(",") + 1:
            raise argparse.ArgumentTypeError(f'"{text}" is not {shape} in whole numbers')
        return values

    return parse


def add_word(parser: argparse.ArgumentParser, meaning: str = "the typed name") -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=meaning)
    parser.add_argument("--word", type=int, metavar="ID", help="a word by its id, instead of NAME")


def add_naming(parser: argparse.ArgumentParser, listen: bool = False) -> None:
    add_word(parser, "the typed name; with no name and no --audio, the robot listens")
    add_audio(parser)
    if listen:
        parser.add_argument("--listen", action="store_true", help="listen too, to add a recording to the typed name")


def add_audio(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--audio", metavar="FILE", help="a recording of the word, instead of the microphone")


def add_image(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--image", metavar="FILE", help="a picture, instead of the camera")


def add_target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--at", type=numbers("X,Y"), metavar="X,Y", help="the thing at this pixel, from the top left")
    parser.add_argument("--object", type=int, metavar="ID", help="the thing with this id from `look`")


def add_pointing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--box", type=numbers("X,Y,W,H"), metavar="X,Y,W,H", help="the thing in this box")
    for option, meaning in (("--include", "add the part at this pixel"), ("--exclude", "leave out the part there")):
        parser.add_argument(option, type=numbers("X,Y"), action="append", metavar="X,Y", help=f"{meaning}; repeatable")
    add_image(parser)


def fields(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names}


def one_word(args: argparse.Namespace, name: str | None, word: int | None) -> str | int:
    if word is None and name is not None:
        return name
    if word is not None and name is None:
        return word
    args.parser.error("give the word either by its typed name or by its id")
    raise AssertionError


def prompt_if_listening(args: argparse.Namespace) -> None:
    given = any(getattr(args, key, None) is not None for key in ("name", "word", "audio"))
    if (getattr(args, "listen", False) or not given) and not args.json:
        print("Say the word.", file=sys.stderr)


def call(args: argparse.Namespace, request: Callable[[Client], Reply], sentences: Callable[[Reply], str]) -> int:
    """Make a request, and print its reply as JSON or in sentences."""
    client = Client(args.socket)
    reply = request(client)
    if client.is_mock and not args.json:
        print("(mock robot)", file=sys.stderr)
    print(json.dumps(reply) if args.json else printable(sentences(reply)))
    return 0


def printable(text: str) -> str:
    """Without what would steer the terminal, or turn the rest of the line round."""
    return text.translate(_UNPRINTED)


def label(word: Reply) -> str:
    if word["name"]:
        return printable(f'"{word["name"]}"')
    if word.get("guess"):
        return printable(f'word {word["id"]} (maybe "{word["guess"]}")')
    return f"word {word['id']}" + (f" /{word['phonemes']}/" if word["phonemes"] else "")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def place(sighting: Reply) -> str:
    return "object {} at {},{}".format(sighting["id"], *sighting["centre"])


def verdict(reply: Reply) -> str:
    if reply["answer"]:
        return f"That is {label(reply['answer'])} ({reply['confidence']:.0%} sure)."
    if reply["close"]:
        return f"{torn(reply)}."
    if not reply["candidates"]:
        return "I don't know. I have been taught nothing like it yet."
    return f"I don't know. The nearest is {label(reply['candidates'][0]['word'])} ({reply['confidence']:.0%})."


def torn(reply: Reply) -> str:
    return f"I can't tell whether it is {' or '.join(map(label, reply['close']))}"


def taught(reply: Reply) -> str:
    word = reply["word"]
    lines = [f"Learned {label(word)}{', which is new,' * reply['new_word']} as lesson {reply['lesson']}."]
    if len(views := reply.get("views", ())) > 1:
        lines = [f"Learned {label(word)} from {len(views)} views, as lessons {views[0]} to {views[-1]}."]
    elif views:
        lines.append("It saw no other side; turn it further, and keep it in view.")
    if reply.get("no"):
        lines = [f"Learned that it is not {label(word)}, as lesson {reply['lesson']}."]
    if reply["replaced"]:
        lines.append(f"It replaces lesson {reply['replaced']}, the earlier correction.")
    for other in reply["unsure"]:
        mend = f"merge --word {word['id']} --into-word" if reply["new_word"] else f"move {reply['lesson']} --word"
        lines.append(f"It might have been {label(other)}. If so: showtell {mend} {other['id']}")
    return "\n".join(lines)


def found(reply: Reply) -> str:
    if reply["word"] is None:
        return "I don't know that word."
    lines = [
        f"{label(reply['word'])} is {place(match)} ({match['confidence']:.0%} sure)." for match in reply["matches"]
    ]
    return "\n".join(lines) or f"I don't see {label(reply['word'])}."


def changed(reply: Reply) -> str:
    return f"{reply['summary'][0].upper()}{reply['summary'][1:]}."
