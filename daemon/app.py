"""Builds the parts and joins them. No part is ever handed this."""

import threading
from functools import partial
from pathlib import Path

from ..hal.mock import World
from ..learner.encoders.models import Models
from ..learner.remarks import Remarks
from ..learner.sentences.listener import Listener
from ..learner.sentences.patterns import Patterns
from .api import arm, backups, events, frames, learning, mock, review, status, words
from .api.app import make_api
from .arm.control import ArmControl
from .arm.measuring import Measurer
from .arm.requests import ArmRequests
from .lessons.jobs import Jobs
from .lessons.loader import Loader
from .lessons.schedule import SnapshotSchedule
from .lessons.snapshots import Snapshots
from .lessons.store import Store
from .perception.selection import Selector
from .perception.table import TableRecord
from .perception.tracker import Tracker
from .perception.views import Views
from .perception.watcher import SceneWatcher
from .runtime.config import Config, LiveConfig
from .runtime.devices import Devices
from .runtime.events import Events
from .runtime.worker import Worker
from .skills.arm_targets import Chooser
from .skills.ask import Asking
from .skills.calibrate import Calibrating
from .skills.checkup import check_up
from .skills.conversation import Conversation
from .skills.fetch import Fetching
from .skills.find import Finder
from .skills.follow import Following
from .skills.hands_free import HandsFree
from .skills.hear import Hearing
from .skills.look import Looking
from .skills.measure_joints import JointMeasuring
from .skills.progress import Progress
from .skills.questions import Questions
from .skills.reload import Reloader
from .skills.review import Reviewer
from .skills.status import StatusReporter
from .skills.teach import Teaching
from .skills.teach_views import ViewTeaching
from .speech.half_duplex import HalfDuplex
from .speech.speech_input import SpeechInput
from .speech.speech_output import SpeechOutput


class App:
    def __init__(self, first: Config, folder: Path) -> None:
        config = self.config = LiveConfig(first)
        closing = self._closing = threading.Event()
        world, published = World(), Events()
        worker = self.worker = Worker()
        models = Models(first.models, first.threads, worker.beat)

        store = Store(folder, worker.beat)
        snapshots = Snapshots(store, config)
        jobs = Jobs(worker, store, snapshots)
        loader, schedule = Loader(jobs, models, config, published), SnapshotSchedule(jobs, config)
        snapshots.on_damage = loader.suspect_damage

        devices = self.devices = Devices(first, world, published)
        views, table = Views(devices, jobs), TableRecord(store)
        tracker = Tracker(store, table, first.question_minutes)
        selector = Selector(jobs, views, tracker)
        control = self.arm = ArmControl(first.arm, world, store, published)
        tracker.measure = Measurer(control.calibrations, views).measure
        tracker.is_calibrated = lambda: control.calibrations.newest is not None
        requests = ArmRequests(control, views)
        watcher = SceneWatcher(jobs, views, tracker, lambda: control.busy)
        duplex = HalfDuplex()
        speech_in, speech_out = SpeechInput(devices, duplex, published), SpeechOutput(devices, duplex, store)

        questions = Questions(first.question_minutes)
        patterns = Patterns(first.phrases)
        hearing = Hearing(jobs, Listener(models, patterns), speech_in, speech_out, config, closing, published)
        teaching = Teaching(jobs, selector, tracker, questions, hearing, published)
        asking = Asking(jobs, selector, tracker, questions, speech_out, published)
        looking = Looking(jobs, views, tracker, selector, table, questions)
        finder = Finder(jobs, views, tracker, questions, hearing, published)
        chooser = Chooser(jobs, tracker, selector, hearing, finder, config)
        fetching = Fetching(requests, views, table, chooser, looking, published)
        view_teaching = ViewTeaching(jobs, views, selector, table, hearing, closing, published)
        second_tracker = Tracker(store, table, first.question_minutes)
        second_tracker.recent, second_tracker.measure = tracker.recent, tracker.measure  # so that its ids work anywhere
        following = Following(jobs, views, second_tracker, table, questions, lambda: control.busy)
        skills = asking, teaching, hearing, finder, fetching
        conversation = Conversation(jobs, speech_out, control, *skills, config, published)
        remarks = Remarks(Listener(models.unwatched(), patterns))
        hands_free = HandsFree(remarks, conversation, watcher, speech_in, config, published)
        self.reloader = Reloader(config, jobs, loader, devices)

        def notices() -> list[str | None]:
            links = (link.thread for link in (*devices.links(), control.link))
            threads = *links, speech_out.thread, watcher.thread, following.thread, hands_free.thread
            return [*loader.notices(), self.reloader.notice, *(thread.trouble for thread in threads)]

        self.reporter = StatusReporter(config, closing, jobs, devices, control, speech_in, table, hands_free, notices)
        routers = [
            learning.routes(teaching, view_teaching, asking, hearing, looking, finder),
            frames.routes(devices),
            status.routes(self.reporter, partial(check_up, config, devices, duplex, control, loader)),
            backups.routes(jobs, published),
            events.routes(published, following, closing, hands_free, config),
            arm.routes(requests, fetching, Calibrating(control, views, looking), JointMeasuring(control)),
            words.routes(jobs),
            review.routes(Progress(jobs, tracker, Reviewer(jobs))),
            mock.routes(world, views, config),
        ]
        self.api = make_api(routers, loader.suspect_damage)

        self._starts = [part.start for part in (loader, devices, speech_out, control, watcher, following, hands_free)]
        self._ticks = [worker.ping, loader.tick, schedule.tick]
        self._wind_downs = [control.close, hands_free.close]
        lessons = loader, schedule, snapshots, worker, store, store.ids
        self._closes = [part.close for part in (watcher, following, speech_out, devices, *lessons)]

    def start(self) -> None:
        for start in self._starts:
            start()

    def tick(self) -> None:
        """Called about once a second."""
        for tick in self._ticks:
            tick()

    def wind_down(self) -> None:
        """End what waits on the world, so that the requests in hand can finish."""
        if not self._closing.is_set():
            self._closing.set()
            for close in self._wind_downs:
                close()

    def close(self) -> None:
        self.wind_down()
        for close in self._closes:
            close()
