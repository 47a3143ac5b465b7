"""Who is asking."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Caller:
    user: int = -1  # the Unix user at the other end of the socket; -1 is the robot itself
    gone: threading.Event = field(default_factory=threading.Event)  # set when the connection closes
