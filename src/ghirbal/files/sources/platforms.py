"""Where each platform's JSON keeps a post's text, ID, date and author."""

import html
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ghirbal.files.cells import without_half_emoji
from ghirbal.files.containers.markup import html_text
from ghirbal.files.paths import follow


@dataclass(frozen=True)
class Platform:
    """Each field is dotted paths with spaces between. The first that leads to a value is used."""

    name: str
    signature: str
    """What shows that an object is such a post. Paths joined by + must all be there."""
    text: str
    id: str = "id"
    date: str = ""
    author: str = ""
    """The date and the author are listed only where nested: a top-level field is a column already."""
    original: str = ""
    """The post that a repost repeats. A repost's own text is cut short or empty."""
    thread: str = ""
    """The keys that hold other posts: its replies, or what it replies to."""
    title: str = ""
    """Where a post's own words start in a title."""
    notice: str = ""
    """What only a call or a notice has."""
    revisions: str = ""
    """The IDs of an edited post's revisions, of which only the last is a row."""
    decode: Callable[[str], str] = str
    removed: tuple[str, ...] = ()
    """What stands in the place of a text that was taken down."""
    is_chat: bool = False
    """Whether the export mixes messages with calls, stickers and notices, which are no rows."""


def from_meta(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


X = Platform(
    "X",
    """id_str+text id_str+full_text id_str+extended_tweet edit_history_tweet_ids+text
    edit_history_post_ids+text referenced_tweets+text referenced_posts+text note_tweet+text note_post+text
    retweeted_status+text retweeted_status+full_text extended_tweet+text public_metrics+text
    conversation_id+author_id+text legacy.full_text rawContent+retweetedTweet renderedContent+retweetedTweet
    twitterUrl+text tweetId+fullText""",
    text="""note_tweet.text note_post.text note_tweet.note_tweet_results.result.text extended_tweet.full_text
    full_text fullText legacy.full_text rawContent text content""",
    id="id_str rest_id legacy.id_str tweetId id",
    date="legacy.created_at",
    author="""user.screen_name user.username author.username author.userName
    core.user_results.result.legacy.screen_name core.user_results.result.core.screen_name""",
    original="""retweeted_status retweetedTweet retweet legacy.retweeted_status_result.result.tweet
    legacy.retweeted_status_result.result""",
    revisions="edit_info.initial.editTweetIds edit_info.edit.editControlInitial.editTweetIds",
    decode=html.unescape,
)
PLATFORMS = [
    X,
    Platform(
        "Telegram",
        "text_entities date_unixtime+type from_id+type+date+text action+actor_id+text",
        "text rich_message poll.question",
        is_chat=True,
    ),
    Platform(
        "YouTube",
        "snippet.topLevelComment",
        text="snippet.topLevelComment.snippet.textOriginal snippet.topLevelComment.snippet.textDisplay",
        date="snippet.topLevelComment.snippet.publishedAt",
        author="snippet.topLevelComment.snippet.authorDisplayName",
        thread="replies",
    ),
    Platform(
        "YouTube",
        "snippet.textOriginal snippet.textDisplay",
        text="snippet.textOriginal snippet.textDisplay",
        date="snippet.publishedAt",
        author="snippet.authorDisplayName",
    ),
    Platform(
        "Messenger",
        "sender_name+timestamp_ms",
        "content",
        notice="call_duration users",
        decode=from_meta,
        is_chat=True,
    ),
    Platform(
        "Facebook",
        "timestamp+data.post timestamp+data.comment.comment timestamp+attachments.data.media",
        text="data.post data.comment.comment attachments.data.media.description",
        author="data.comment.author",
        decode=from_meta,
    ),
    Platform(
        "Instagram",
        "media.creation_timestamp",
        "title media.title",
        date="creation_timestamp media.creation_timestamp",
        decode=from_meta,
    ),
    Platform(
        "Instagram",
        "string_map_data.Comment",
        text="string_map_data.Comment.value",
        date="string_map_data.Time.timestamp",
        decode=from_meta,
    ),
    Platform(
        "TikTok",
        "desc+createTime aweme_id+desc",
        "desc",
        "id aweme_id",
        author="author.uniqueId author.unique_id",
    ),
    Platform("TikTok", "cid+aweme_id+text", "text", "cid", author="user.unique_id", thread="reply_comment"),
    Platform(
        "Bluesky",
        "post.uri+post.record uri+record.createdAt",
        text="post.record.text record.text",
        id="post.uri uri",
        date="reason.indexedAt post.record.createdAt record.createdAt",
        author="reason.by.handle post.author.handle author.handle",
        thread="parent replies",
    ),
    Platform(
        "Mastodon",
        "spoiler_text+content",
        "content",
        author="account.acct account.username",
        original="reblog",
        decode=html_text,
    ),
    Platform("Mastodon", "actor+published+object.content", "object.content", decode=html_text),
    Platform(
        "Reddit",
        "subreddit+body subreddit+selftext",
        text="body selftext",
        title="title",
        original="crosspost_parent_list.0",
        thread="replies",
        decode=html.unescape,
        removed=("[deleted]", "[removed]"),
    ),
    Platform(
        "Google Play",
        "reviewId+comments.userComment",
        text="comments.userComment.text",
        id="reviewId",
        date="comments.userComment.lastModified.seconds",
    ),
    Platform(
        "the App Store",
        "im:rating.label",
        "content.label title.label",
        "id.label",
        "updated.label",
        "author.name.label",
    ),
]


def takeout_text(cell: str) -> str | None:
    """The comment in a cell of Google Takeout's CSV, which holds its segments as JSON.

    >>> takeout_text('{"text":"هدف "},{"text":"رائع"}'), takeout_text("هدف")
    ('هدف رائع', None)
    """
    with suppress(ValueError, TypeError, RecursionError):
        segments = json.loads(f"[{cell}]")
        pieces = follow(segments, ["takeoutSegments", "text"]) or follow(segments, ["text"])
        return without_half_emoji("".join(pieces)) or None
    return None
