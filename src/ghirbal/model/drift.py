"""Whether a sorted file is like the texts that a model's promise covers."""

from ghirbal.model.parts import ModelParts

FEWEST_ROWS = 30
# Either of these is a sign: so much more of the file has no topic, or so much less of it is sure.
MORE_OF_NO_TOPIC, LESS_SURE = 0.15, 0.3


def is_far_from_training(model: ModelParts, readable: int, no_topic: int, sure: int) -> bool:
    """The counts are of a file's rows with a known word, of no topic, and sure."""
    promise = model.promise
    if promise is None or readable < FEWEST_ROWS:
        return False
    more_of_no_topic = no_topic / readable - promise.no_topic_share
    return more_of_no_topic > MORE_OF_NO_TOPIC or promise.sure_share - sure / readable > LESS_SURE
