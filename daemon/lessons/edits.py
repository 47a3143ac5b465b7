"""What a person decides about the vocabulary. Each runs on the worker, and can be undone."""

from itertools import takewhile

from ...learner import names
from ...learner.errors import Refused
from ...learner.learner import Described
from ...learner.lexicon import DENIED, PERSON, Change
from ..runtime import replies
from . import history, records
from .snapshots import Snapshots
from .vocabulary import JOINING, Edit, Vocabulary


def rename(vocabulary: Vocabulary, old: str | None, word: int | None, name: str) -> replies.Changed:
    """Of a word with several names, the one that it was asked for by is changed; by its id, the first."""
    learner, word, name = vocabulary.learner, vocabulary.resolve(old, word), names.clean(name)
    if set(learner.lexicon.bearers(name)) - {word}:
        raise Refused("name_taken", f'another word is already called "{name}"; merge the two, or choose another name')
    called = learner.lexicon.names(word)
    place = 0 if old is None else [*map(names.key, called)].index(names.key(names.clean(old)))
    with vocabulary.changing("rename") as edit:
        edit.summary = f'renamed "{called[place]}" to "{name}"' if called else f'renamed word {word} to "{name}"'
        learner.settle(learner.lexicon.lessons(word), word)
        learner.lexicon.call(word, (*called[:place], name, *called[place + 1 :]))
    return _changed(vocabulary, "rename", edit, word)


def merge(vocabulary: Vocabulary, snapshots: Snapshots, word: int, into: int) -> replies.Changed:
    lexicon = vocabulary.learner.lexicon
    if word == into:
        raise Refused("same_word", f"both are {vocabulary.label(word)} already; name two different words")
    snapshots.before("merge")
    with vocabulary.changing("merge") as edit:
        edit.summary = f"merged {vocabulary.label(word)} into {vocabulary.label(into)}"
        called = lexicon.names(into) + lexicon.names(word)
        vocabulary.learner.bequeath(word, into)
        vocabulary.learner.settle(lexicon.lessons(into) + lexicon.lessons(word), into)
        lexicon.call(into, called)
    return _changed(vocabulary, "merge", edit, into)


def move(vocabulary: Vocabulary, lesson: int, name: str | None, word: int | None) -> replies.Changed:
    """To a word, to a name (which may be new), or with neither to a new word. A move to its own word settles it."""
    learner, name = vocabulary.learner, None if name is None else names.clean(name)
    home, by = learner.lexicon.entry(lesson)
    if by == DENIED:
        raise Refused("bad_request", f"{lesson} is a counter-example, which has no name; `forget --lesson` drops it")
    alone = learner.lexicon.is_last(lesson)
    if word is not None:
        vocabulary.resolve(name, word)
    elif name is not None:
        word = learner.lexicon.named(name)
    elif alone:
        word = home  # it is a word of its own already, and keeps its name
    word = word or next(learner.word_ids)
    with vocabulary.changing("move") as edit:
        origin = vocabulary.label(home)
        learner.settle([lesson], word)
        if name is not None and not learner.lexicon.names(word):
            learner.lexicon.call(word, (name,))
        moved = f"moved lesson {lesson} from {origin} to" if word != home else f"settled lesson {lesson} under"
        edit.summary = f"{moved} {vocabulary.label(word)}"
        if alone and word != home:
            edit.summary += f"; {origin} had no other lesson, and is gone"
    return _changed(vocabulary, "move", edit, word)


def forget(
    vocabulary: Vocabulary, snapshots: Snapshots, name: str | None, word: int | None, lesson: int | None
) -> replies.Changed:
    lexicon = vocabulary.learner.lexicon
    word = vocabulary.resolve(name, word) if lesson is None else lexicon.entry(lesson).word
    snapshots.before("forget")
    with vocabulary.changing("forget") as edit:
        edit.summary = f"forgot {'' if lesson is None else f'lesson {lesson} of '}{vocabulary.label(word)}"
        for forgotten in lexicon.lessons(word) if lesson is None else [lesson]:
            vocabulary.learner.put(forgotten, None)
    return _changed(vocabulary, "forget", edit, word)


def undo(vocabulary: Vocabulary, snapshots: Snapshots, past_purge: bool) -> replies.Changed:
    with vocabulary.store.reading() as database:
        steps = history.read(database, "history")
    purges = list(takewhile(lambda step: step.action == history.PURGE, steps))
    if len(steps) == len(purges):
        cause = "a purge cannot be undone, and nothing is left before it" if purges else "there is nothing to undo"
        raise Refused("nothing_to_undo", f"{cause}; `showtell restore` goes further back")
    step = steps[len(purges)]
    if purges and not past_purge:
        cure = f"`showtell undo --past-purge` takes back an earlier change: {step.summary}"
        raise Refused("nothing_to_undo", f"the last change was a purge, which cannot be undone; {cure}")
    if any(after and not before for before, after in step.change.entries.values()):
        snapshots.before("undo")  # redo lasts only until the next change
    described = _returning(vocabulary, step.change)
    with vocabulary.changing("undo") as edit:
        vocabulary.learner.revert(step.change, described)
        _restore_names(vocabulary, edit)
        history.drop(edit.database, "history", [*purges, step])
        history.push(edit.database, "undone", step.action, step.summary, edit.change.inverse())
    return replies.Changed(action=step.action, summary=step.summary, lessons=sorted(edit.change.entries))


def redo(vocabulary: Vocabulary) -> replies.Changed:
    with vocabulary.store.reading() as database:
        step = history.top(database, "undone")
    if step is None:
        raise Refused("nothing_to_redo", "there is nothing to redo; it works only after `undo`, until the next change")
    described = _returning(vocabulary, step.change.inverse())
    with vocabulary.changing("redo") as edit:
        edit.joins = step.action in JOINING
        vocabulary.learner.revert(step.change.inverse(), described)
        history.drop(edit.database, "undone", [step])
        history.push(edit.database, "history", step.action, step.summary, edit.change)
    return replies.Changed(action=step.action, summary=step.summary, lessons=sorted(edit.change.entries))


def next_steps(vocabulary: Vocabulary) -> replies.History:
    with vocabulary.store.reading() as database:
        steps = history.top(database, "history"), history.top(database, "undone")
    undo, redo = (step and replies.Step(action=step.action, summary=step.summary) for step in steps)
    return replies.History(undo=None if undo and undo.action == history.PURGE else undo, redo=redo)


def _restore_names(vocabulary: Vocabulary, edit: Edit) -> None:
    """A step need not know the names of a word that it brings back, if only a purged lesson had kept that word."""
    lexicon = vocabulary.learner.lexicon
    if nameless := [w for w in edit.change.words if w in lexicon and w not in vocabulary.rows and not lexicon.names(w)]:
        formers = records.read_former_words(edit.database)
        for word in formers.keys() & nameless:
            lexicon.call(word, tuple(name for name in formers[word].names if not lexicon.bearers(name)))


def _returning(vocabulary: Vocabulary, change: Change) -> dict[int, Described]:
    """The features of the lessons that taking a change back would bring back."""
    described: dict[int, Described] = {}
    for lesson, (before, after) in change.entries.items():
        if before and not after:
            list(vocabulary.features.fill([lesson], described))
    return described


def lesson_info(vocabulary: Vocabulary, lesson: int) -> replies.LessonInfo:
    entry, stored = vocabulary.learner.lexicon.entry(lesson), vocabulary.store.lesson(lesson)
    return replies.LessonInfo(
        id=lesson,
        word=entry.word,
        name=stored.name,
        taught_at=stored.taught_at,
        recorded=stored.recording is not None,
        settled=entry.by in (PERSON, DENIED),
        counterexample=entry.by == DENIED,
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _changed(vocabulary: Vocabulary, action: str, edit: Edit, word: int) -> replies.Changed:
    left = vocabulary.word(word) if word in vocabulary.rows else None
    return replies.Changed(action=action, summary=edit.summary, word=left, lessons=sorted(edit.change.entries))
