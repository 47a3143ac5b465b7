"""List the known things in view, and the unknown ones that stand out, with their ids."""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Client, Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_image(parser)
    parser.add_argument("--save", metavar="FILE", help="write the frame with ids and names drawn on it (.jpg or .png)")


def check_picture_name(args: argparse.Namespace) -> None:
    if args.save is not None and not args.save.lower().endswith((".jpg", ".jpeg", ".png")):
        args.parser.error("the name after --save must end in .jpg or .png")


def run(args: argparse.Namespace) -> int:
    check_picture_name(args)

    def look(robot: Client) -> Reply:
        reply = robot.look(args.image, draw=args.save is not None)
        if args.save is not None:
            save_picture(reply.pop("picture"), args.save)
        return reply

    return common.call(args, look, sentences)


def save_picture(encoded: str, path: str) -> None:
    import base64
    import io

    from PIL import Image

    Image.open(io.BytesIO(base64.b64decode(encoded))).save(path, quality=92)


def sentences(reply: Reply) -> str:
    lines = [f"{common.place(thing)}: {_name(thing)}" for thing in reply["objects"]]
    return "\n".join(lines) or "I see nothing on the table."


def _name(thing: Reply) -> str:
    if thing["answer"]:
        return f"{common.label(thing['answer'])} ({thing['confidence']:.0%} sure)"
    return common.torn(thing) if thing["close"] else "I don't know"
