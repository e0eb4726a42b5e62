"""Refusals that a reviewer meets in ordinary use, which the page also says in Arabic."""

from ghirbal.errors import InputError

MESSAGES = {
    "emptyPost": "An empty post cannot be given a topic.",
    "nameTaken": 'There is already a topic named "{}". Choose another name.',
    "noFile": "No file is open. Open one first.",
    "noKeyword": 'The topic "{}" has no keyword. Give it two or three.',
    "noNewLabels": "{} has no labels for posts that are not yet reviewed.",
    "noPosts": "{} has no posts in it.",
    "noTopic": 'There is no topic "{}". Another tab may have taken it away.',
    "nothingToUndo": "This tab has nothing to undo.",
    "oneTopic": "Give keywords for two topics or more.",
}


class RefusalError(InputError):
    """`reason` is a key of `MESSAGES` and of `refusals` in page/words-ar.js; `name` fills its gap."""

    def __init__(self, reason: str, name: str = "") -> None:
        super().__init__(MESSAGES[reason].format(name))
        self.reason, self.name = reason, name
