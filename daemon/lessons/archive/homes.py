"""Which word here each word of an archive is. Two words there are one here only if a person has merged them."""

from collections import Counter
from collections.abc import Callable, Mapping

from ....learner import names
from ....learner.learner import Described, Learner
from .format import PackedWord


def find_homes(
    learner: Learner,
    words: list[PackedWord],
    ids: Mapping[str, int],
    new: Mapping[int, Described],
    beat: Callable[[], None],
) -> list[int]:
    """By a typed name, else by the lessons they share, else by clearly the same sound; else it is a new word."""
    lexicon = learner.lexicon
    numbers = [[ids[lesson.key] for lesson in word.lessons] for word in words]
    shared = [Counter(lexicon.entries[i].word for i in own if i in lexicon.entries) for own in numbers]
    homes: dict[int, int] = {}
    taken: set[int] = set()

    def settle(place: int, home: int | None) -> None:
        if home is not None and place not in homes and home not in taken:
            homes[place] = home
            taken.add(home)

    for place, word in enumerate(words):
        bearers = [home for name in word.names for home in lexicon.bearers(names.clean(name))]
        # Words that were merged here stay merged, so each of a word's names may bring one.
        free = [home for home in bearers if home not in taken or len(lexicon.names(home)) > 1]
        if free:
            homes[place] = max(free, key=lambda home: len(word.names) == 1 and shared[place][home])
            taken.add(homes[place])
    for count, place, home in sorted(
        ((count, place, home) for place, counts in enumerate(shared) for home, count in counts.items()), reverse=True
    ):
        # Under two typed names, most of the lessons mean a renaming, and a few mean that they were moved.
        if not (words[place].names and lexicon.names(home)) or 2 * count > len(lexicon.lessons(home)):
            settle(place, home)
    for place, word in enumerate(words):
        beat()
        if place not in homes and numbers[place][0] in new:
            sound = new[numbers[place][0]].sound
            settle(place, learner.unnamed_match(sound) if word.names else learner.clear_match(sound))
    spelled: dict[str, int] = {}  # an archive that was written by hand may list one word twice
    for place, word in enumerate(words):
        if place not in homes:
            homes[place] = next((spelled[name] for name in word.names if name in spelled), 0) or next(learner.word_ids)
        for name in word.names:
            spelled.setdefault(name, homes[place])
    return [homes[place] for place in range(len(words))]
