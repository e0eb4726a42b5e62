"""Topics' names and keys. Names that `ghirbal train` would take for one are one here too."""

from collections.abc import Iterable

from ghirbal.errors import InputError, LimitError
from ghirbal.labels import SEPARATOR, is_no_topic, name_key
from ghirbal.limits import MAX_TOPICS
from ghirbal.messages import say
from ghirbal.review.log import unused_name
from ghirbal.web.snapshot import Snapshot


def require_topics(now: Snapshot, keys: Iterable[str]) -> None:
    if not all(map(now.offers, keys)):
        raise InputError(say("web.no_such_topic"))


def require_free_name(now: Snapshot, name: str, key: str | None = None) -> None:
    """No topic but `key` may have it."""
    require_usable_name(name)
    if _keys_by_name(now).get(name_key(name), key) != key:
        raise InputError(say("web.name_taken", name=name))


def require_distinct_names(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        require_usable_name(name)
        if name_key(name) in seen:
            raise InputError(say("web.name_taken", name=name))
        seen.add(name_key(name))


def require_usable_name(name: str) -> None:
    if SEPARATOR in name or is_no_topic(name) or not name_key(name):
        raise InputError(say("web.bad_name", name=name))


def keys_for(now: Snapshot, names: Iterable[str]) -> dict[str, str]:
    """For each name, the key of the topic that has it or whose corrections were set aside; or a new key."""
    review = now.review
    former = {key for label in review.set_aside.values() for key in label} - review.successors.keys()
    known = {name_key(review.names.get(key, key)): key for key in former} | _keys_by_name(now)
    taken = {*now.names, *review.names, *review.starting_keys, *review.successors, *former}
    keys: dict[str, str] = {}
    for name in names:
        key = known.get(name_key(name))
        # A key serves one name, though "sports" and its Arabic name both lead to it.
        keys[name] = unused_name(name, taken) if key is None or key in keys.values() else key
        taken.add(keys[name])
    if len({*now.names, *keys.values()}) > MAX_TOPICS:
        raise LimitError(say("web.too_many_topics", limit=MAX_TOPICS))
    return keys


def new_topics(now: Snapshot, names: Iterable[str]) -> dict[str, str]:
    """Names by key, numbered where a present topic has the name."""
    taken, free = {*now.names.values(), *now.arabic_names.values()}, []
    for name in names:
        free.append(unused_name(name, taken))
        taken.add(free[-1])
    return {key: name for name, key in keys_for(now, free).items()}


def _keys_by_name(now: Snapshot) -> dict[str, str]:
    return {name_key(name): key for key, name in [*now.arabic_names.items(), *now.names.items()]}
