#!/bin/sh
# Every experiment of docs/papers.md. Each leaves a report in OUT/NAME.
# Usage: papers.sh DATA OUT [PATTERN]    PATTERN picks experiments by name, as in 'mpeg7-*'.
set -eu
data=$1 out=$2 pattern=${3:-*}

measure() {
    name=$1
    shift
    case $name in $pattern) ;; *) return 0 ;; esac
    printf '\n== %s\n' "$name"
    ${SHOWTELL:-showtell} evaluate "$@" --report "$out/$name"
}

typed() {
    title=$1
    shift
    measure "$title-svdd" protocol "$@" --runs 5 --engine svdd
    measure "$title-svdd-exact" protocol "$@" --runs 5 --engine svdd --option solver=exact
    measure "$title-ensemble" protocol "$@" --runs 5 --engine ensemble
    measure "$title-default" protocol "$@" --runs 5
}

spoken() {
    title=$1
    shift
    set -- protocol --images "$data/objects/coil17" --skip 4 --turn --words "$data/words/arabic40" --skip-words 27 \
        --runs 5 "$@"
    for matcher in phoneme-dtw levenshtein default; do
        measure "$title-ensemble-$matcher" "$@" --engine ensemble --matcher $matcher
    done
    measure "$title-default" "$@"
}

typed mpeg7 --images "$data/objects/mpeg7"
typed everyday69 --images "$data/objects/everyday150" --skip 81 --turn
for engine in svdd ensemble; do
    measure "mpeg7-strict-$engine" protocol --images "$data/objects/mpeg7" --threshold 0.9 --runs 5 --engine $engine
done
for radius in mean max; do
    measure "mpeg7-radius-$radius" protocol --images "$data/objects/mpeg7" --categories 23 --runs 5 \
        --engine svdd --option radius=$radius
done

spoken one-voice --one-voice
spoken many-voices
for matcher in phoneme-dtw levenshtein default; do
    measure "arabic13-$matcher" words --words "$data/words/arabic40" --skip 27 --matcher $matcher
    measure "english13-$matcher" words --words "$data/words/english25" --skip 12 --matcher $matcher
done

measure everyday150-default protocol --images "$data/objects/everyday150" --turn --threshold 0.8
measure spoken40-default protocol --images "$data/objects/everyday150" --skip 110 --turn --words "$data/words/arabic40"
