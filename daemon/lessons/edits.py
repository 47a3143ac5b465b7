"""What a person decides about the vocabulary. Each runs on the worker, and all but a purge can be undone."""

from ...learner import names
from ...learner.errors import Refused
from ...learner.learner import Described
from ...learner.lexicon import PERSON
from .. import replies
from . import purge, records
from .snapshots import Snapshots
from .vocabulary import Edit, Vocabulary


def rename(vocabulary: Vocabulary, word: int, name: str) -> replies.Changed:
    learner, name = vocabulary.learner, names.clean(name)
    if learner.lexicon.named(name) not in (None, word):
        raise Refused("name_taken", f'another word is already called "{name}"; merge the two, or choose another name')
    with vocabulary.changing("rename") as edit:
        edit.summary = f'renamed {vocabulary.label(word)} to "{name}"'
        learner.settle(learner.lexicon.lessons(word), word)
        learner.lexicon.call(word, (name, *learner.lexicon.names(word)[1:]))
    return _changed(vocabulary, "rename", edit, word)


def merge(vocabulary: Vocabulary, snapshots: Snapshots, word: int, into: int) -> replies.Changed:
    lexicon = vocabulary.learner.lexicon
    if word == into:
        raise Refused("same_word", f"both are {vocabulary.label(word)} already; name two different words")
    snapshots.before("merge")
    with vocabulary.changing("merge") as edit:
        edit.summary = f"merged {vocabulary.label(word)} into {vocabulary.label(into)}"
        called = lexicon.names(into) + lexicon.names(word)
        vocabulary.learner.settle(lexicon.lessons(into) + lexicon.lessons(word), into)
        lexicon.call(into, called)
    return _changed(vocabulary, "merge", edit, into)


def move(vocabulary: Vocabulary, lesson: int, name: str | None, word: int | None) -> replies.Changed:
    """To a word, to a name (which may be new), or with neither to a new word. A move to its own word settles it."""
    learner, name = vocabulary.learner, None if name is None else names.clean(name)
    home = learner.lexicon.entry(lesson).word
    if word is not None:
        vocabulary.resolve(name, word)
    elif name is not None:
        word = learner.lexicon.named(name)
    word = word or next(learner.word_ids)
    with vocabulary.changing("move") as edit:
        origin = vocabulary.label(home)
        learner.settle([lesson], word)
        if name is not None and not learner.lexicon.names(word):
            learner.lexicon.call(word, (name,))
        moved = f"moved lesson {lesson} from {origin} to" if word != home else f"settled lesson {lesson} under"
        edit.summary = f"{moved} {vocabulary.label(word)}"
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


def erase(
    vocabulary: Vocabulary, snapshots: Snapshots, name: str | None, word: int | None, lesson: int | None
) -> replies.Changed:
    """Purge a word or a lesson, even one that was forgotten earlier and lingers in snapshots."""
    lexicon, name = vocabulary.learner.lexicon, None if name is None else names.clean(name)
    word = word if name is None else lexicon.named(name)
    traces = purge.traces(vocabulary.store, snapshots, name, word, lesson)
    # A lesson that was once under this word and is now under another stays.
    lessons = {i for i in traces if i == lesson or i not in lexicon.entries or lexicon.entries[i].word == word}
    if not lessons:
        purge.finish(vocabulary.store, snapshots)
        raise Refused("unknown_word", "nothing of that is stored anywhere; `showtell words --lessons` lists what is")
    with vocabulary.changing("purge") as edit:
        for erased in lessons & set(lexicon.entries):
            vocabulary.learner.put(erased, None)
        purge.begin(edit.database, lessons)
    purge.finish(vocabulary.store, snapshots)
    summary = f"erased {len(lessons)} lesson{'s' * (len(lessons) != 1)} for good"
    return replies.Changed(action="purge", summary=summary, lessons=sorted(lessons))


def undo(vocabulary: Vocabulary, snapshots: Snapshots) -> replies.Changed:
    with vocabulary.store.reading() as database:
        steps = records.read_steps(database, "LIMIT 1")
    if not steps:
        raise Refused("nothing_to_undo", "there is nothing to undo; `showtell restore` goes further back")
    step = steps[0]
    returning = [lesson for lesson, (before, after) in step.change.entries.items() if before and not after]
    described: dict[int, Described] = {}
    for lesson in returning:
        list(vocabulary.features.fill([lesson], described))
    if any(after and not before for before, after in step.change.entries.values()):
        snapshots.before("undo")  # there is no redo, so this is the only way back
    with vocabulary.changing("undo") as edit:
        vocabulary.learner.revert(step.change, described)
        for lesson, (_, entry) in edit.change.entries.items():
            records.write_entry(edit.database, lesson, entry)
        vocabulary.store.trim_history(edit.database, undone=step)
    return replies.Changed(action=step.action, summary=step.summary, lessons=sorted(edit.change.entries))


def lesson_info(vocabulary: Vocabulary, lesson: int) -> replies.LessonInfo:
    entry, stored = vocabulary.learner.lexicon.entry(lesson), vocabulary.store.lesson(lesson)
    return replies.LessonInfo(
        id=lesson,
        word=entry.word,
        name=stored.name,
        taught_at=stored.taught_at,
        recorded=stored.recording is not None,
        settled=entry.by == PERSON,
    )


def _changed(vocabulary: Vocabulary, action: str, edit: Edit, word: int) -> replies.Changed:
    left = vocabulary.word(word) if word in vocabulary.rows else None
    return replies.Changed(action=action, summary=edit.summary, word=left, lessons=sorted(edit.change.entries))
