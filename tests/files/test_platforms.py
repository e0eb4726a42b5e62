"""Exports in the shape that each platform gives them, with invented posts."""

import json

import pytest

from ghirbal.files import as_text
from ghirbal.files.dates import read_dates

A, B, C = TEXTS = [
    "تأهل النادي إلى نصف النهائي أمس",
    "تراجع سعر القمح في الأسواق العالمية",
    "حملة تطعيم جديدة في المدارس",
]
BIO = "مهندس وكاتب أحب السفر والقراءة والتصوير وأكتب هنا عن كل ما يخطر ببالي من أفكار وخواطر"
ISO, UNIX, X_TIME = "2024-11-23T10:00:00.000Z", 1732356000, "Sat Nov 23 10:00:00 +0000 2024"
OLD = "2012-01-05T10:00:00Z"


def each(shape):
    return [shape(text, place) for place, text in enumerate(TEXTS, 1)]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def meta(text):
    return text.encode().decode("latin-1")


def graphql(text, number):
    user = {"legacy": {"screen_name": "nur", "description": BIO, "created_at": OLD}}
    legacy = {"created_at": X_TIME, "full_text": text, "id_str": str(number)}
    return {"rest_id": str(number), "core": {"user_results": {"result": user}}, "legacy": legacy}


def youtube(text):
    return {"id": "Ug", "snippet": {"textOriginal": text, "authorDisplayName": "nur", "publishedAt": ISO}}


def bluesky(text):
    return {
        "uri": "at://1",
        "author": {"handle": "nur", "createdAt": OLD},
        "record": {"text": text, "createdAt": ISO},
    }


def reddit(**fields):
    return {
        "kind": "t1",
        "data": {"id": "k1", "subreddit": "arabs", "author": "nur", "created_utc": UNIX + 0.0, **fields},
    }


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": list(children)}}


def toot(content, **more):
    account = {"acct": "nur", "note": BIO, "created_at": OLD}
    return {"id": "1", "created_at": ISO, "spoiler_text": "", "content": content, "account": account, **more}


def telegram(text, **more):
    return {
        "id": 1,
        "type": "message",
        "date": ISO[:19],
        "from": "nur",
        "from_id": "user1",
        "text": text,
        **more,
    }


RETWEET, LONG = graphql("RT @x: تراجع…", 2), graphql("حملة…", 3)
RETWEET["legacy"]["retweeted_status_result"] = {"result": {"tweet": graphql(B, 9)}}
LONG["note_tweet"] = {"note_tweet_results": {"result": {"text": C}}}
QUOTE = graphql(A, 1) | {"quoted_status_result": {"result": graphql(BIO, 8)}}
EXPORTS = {
    "X in Zeeschuimer": lines(
        {"timestamp_collected": 1767225600000, "user_agent": "Mozilla/5.0", "data": post}
        for post in [QUOTE, RETWEET, LONG]
    ),
    "X timeline": {
        "data": {
            "instructions": [{"entries": [{"content": {"result": post}} for post in [QUOTE, RETWEET, LONG]]}]
        }
    },
    "X API with its new names": {
        "data": [
            {"id": "1", "text": A, "author_id": "5", "created_at": ISO},
            {
                "id": "2",
                "text": "RT…",
                "author_id": "5",
                "created_at": ISO,
                "referenced_posts": [{"type": "retweeted", "id": "9"}],
            },
            {"id": "3", "text": "حملة…", "author_id": "5", "created_at": ISO, "note_post": {"text": C}},
        ],
        "includes": {"posts": [{"id": "9", "text": B}], "users": [{"id": "5", "username": "nur"}]},
        "next_token": "b26",
    },
    "Telegram": {
        "personal_information": {"bio": BIO},
        "chats": {
            "list": [
                {
                    "name": "أ",
                    "messages": [
                        telegram(A),
                        telegram("", photo="1.jpg"),
                        telegram([B[:4], {"type": "bold", "text": B[4:]}]),
                    ],
                }
            ]
        },
        "left_chats": {
            "list": [
                {
                    "name": "ب",
                    "messages": [
                        {"id": 2, "type": "service", "action": "pin", "actor_id": "user1", "text": ""},
                        telegram(C),
                    ],
                }
            ]
        },
    },
    "YouTube threads with replies": {
        "items": [
            {"id": "Ug", "snippet": {"topLevelComment": youtube(A)}, "replies": {"comments": [youtube(B)]}},
            {"id": "Ug", "snippet": {"topLevelComment": youtube(C)}},
        ]
    },
    "Bluesky feed": {
        "feed": each(lambda text, _: {"post": bluesky(text), "reply": {"parent": bluesky(BIO)}})
    },
    "Bluesky thread": {
        "thread": {"post": bluesky(A), "replies": [{"post": bluesky(B), "replies": [{"post": bluesky(C)}]}]}
    },
    "Bluesky search": {"posts": each(lambda text, _: bluesky(text))},
    "Mastodon": [
        toot(f"<p>{A}</p>"),
        toot("", reblog=toot(f"<p>{B}</p>")),
        toot(f"<p><a href='/x'>{C[:4]}</a>{C[4:]}</p>"),
    ],
    "Mastodon archive": {
        "orderedItems": each(
            lambda text, n: {
                "id": n,
                "actor": "nur",
                "published": ISO,
                "object": {"content": f"<p>{text}</p>"},
            }
        )
    },
    "Reddit thread": [
        listing(reddit(title=A, selftext="[removed]")),
        listing(reddit(body=B, replies=listing(reddit(body=C, replies="")))),
    ],
    "Reddit dump": lines(each(lambda text, _: reddit(body=text, link_title=BIO)["data"])),
    "TikTok videos": {
        "ItemModule": {
            str(n): {
                "id": str(n),
                "desc": text,
                "createTime": UNIX,
                "author": {"uniqueId": "nur", "signature": BIO},
            }
            for n, text in enumerate(TEXTS)
        }
    },
    "TikTok comments": {
        "comments": each(
            lambda text, n: {
                "cid": str(n),
                "aweme_id": "7",
                "text": text,
                "create_time": UNIX,
                "user": {"unique_id": "nur"},
            }
        )
    },
    "App Store": {
        "feed": {
            "entry": each(
                lambda text, n: {
                    "id": {"label": str(n)},
                    "author": {"name": {"label": "nur"}},
                    "updated": {"label": ISO},
                    "im:rating": {"label": "5"},
                    "title": {"label": "رائع"},
                    "content": {"label": text},
                }
            )
        }
    },
    "Google Play": each(
        lambda text, n: {
            "id": n,
            "userName": "nur",
            "content": text,
            "at": ISO,
            "replyContent": f"{BIO} {n}",
            "repliedAt": "2025-01-01 10:00:00",
        }
    ),
    "Facebook Graph": {
        "data": each(
            lambda text, n: {"id": f"1_{n}", "message": text, "from": {"name": "nur"}, "created_time": ISO}
        ),
        "paging": {},
    },
    "Instagram posts with their comments": each(
        lambda text, n: {
            "id": n,
            "caption": text,
            "ownerUsername": "nur",
            "timestamp": ISO,
            "latestComments": [{"text": f"{BIO} {n}"}, {"text": BIO[n:]}],
        }
    ),
    "Discord": {
        "channel": {"topic": BIO},
        "exportedAt": OLD,
        "messages": each(
            lambda text, n: {"id": n, "timestamp": ISO, "content": text, "author": {"name": "nur"}}
        ),
    },
}
WITHOUT_IDS = {
    "Facebook posts": each(
        lambda text, _: {
            "timestamp": UNIX,
            "data": [{"update_timestamp": 1}, {"post": meta(text)}],
            "title": meta(BIO),
        }
    ),
    "Messenger": {
        "title": "x",
        "messages": [
            {"sender_name": meta("نور"), "timestamp_ms": UNIX * 1000, **more}
            for more in [{"photos": []}, *each(lambda text, _: {"content": meta(text)})]
        ],
    },
    "Instagram comments": each(
        lambda text, _: {"string_map_data": {"Comment": {"value": meta(text)}, "Time": {"timestamp": UNIX}}}
    ),
    "Instagram in Arabic": each(
        lambda text, _: {
            "string_map_data": {meta("تعليق"): {"value": meta(text)}, meta("الوقت"): {"timestamp": UNIX}}
        }
    ),
    "Instagram posts": each(
        lambda text, _: {"media": [{"uri": "1.jpg", "creation_timestamp": UNIX, "title": meta(text)}]}
    ),
    "TikTok's own export": {
        "Comment": {"Comments": {"CommentsList": each(lambda text, _: {"date": ISO[:10], "comment": text})}},
        "Profile": {"bioDescription": BIO},
    },
    "Bluesky Jetstream": lines(
        each(
            lambda text, _: {
                "time_us": 1767225600000000,
                "commit": {"record": {"createdAt": ISO, "text": text}},
            }
        )
    ),
}


def days(source):
    return set(read_dates(source.rows[source.date_column])[0].dt.to_string("%F"))


@pytest.mark.parametrize("kind", EXPORTS | WITHOUT_IDS)
def test_each_post_has_its_whole_text_and_its_day(read, kind):
    source = read((EXPORTS | WITHOUT_IDS)[kind])
    assert (source.texts, days(source), source.label_column) == (TEXTS, {"2024-11-23"}, None)
    if kind in EXPORTS:
        assert source.rows["id"].count() == 3
        assert any(
            as_text(column).to_list() in (["nur"] * 3, ['{"name":"nur"}'] * 3) for column in source.rows
        )


def test_what_is_no_post_is_counted(read):
    source = read(EXPORTS["Telegram"])
    assert (source.said["not_posts"]["count"], source.rows["chat"].to_list()) == (2, ["أ", "أ", "ب"])
    assert read(WITHOUT_IDS["Messenger"]).rows["sender_name"][0] == "نور"


def chat(stamp, *messages):
    return "".join(f"{stamp} {message}\n" for message in messages)


SAID = [f"نور: {A}", f"+966 50 000 0000: {B}\nملاحظة: 10:30", f"نور: {C}"]
CHATS = {
    "Android": chat(
        "11/23/24, 9:05\u202fPM -",
        "Messages and calls are end-to-end encrypted.",
        *SAID,
        "نور: <Media omitted>",
    ),
    "Android in Arabic": chat(
        "٢٣\u200f/١١\u200f/٢٠٢٤، ٩:٠٥ م -", "\u200fأنشأ نور المجموعة", *SAID, "نور: <تم استبعاد الوسائط>"
    ),
    "Android with media": chat(
        "23.11.24, 21.05 -",
        "نور: This message was deleted",
        f"نور: IMG-1.jpg (file attached)\n{A}",
        *SAID[1:],
        "نور: null",
    ),
    "iOS": chat(
        "\u200e[23/11/2024, 21:05:09]",
        "العائلة: \u200eنور added سعيد",
        *SAID[:2],
        f"~\u202fنور: {C} \u200e<This message was edited>",
        "نور: \u200eimage omitted",
    ),
    "iOS in Arabic": chat(
        "\u200f[23\u200f/11\u200f/2024، 9:05:09 م]",
        "نور: \u200fلم يتم تضمين الصورة",
        *SAID,
        "نور: \u200f<مرفق: 1.jpg>",
    ),
    "copied from the web": chat(
        "[9:05 pm, 23/11/2024]", "نور: <Media omitted>", *SAID, "نور: <Media omitted>"
    ),
}


@pytest.mark.parametrize("kind", CHATS)
def test_whatsapp(read, small_chunks, kind):
    source = read(CHATS[kind] * 5, "chat.txt")
    assert source.texts == [A, f"{B}\nملاحظة: 10:30", C] * 5
    assert source.rows["author"].to_list() == ["نور", "+966 50 000 0000", "نور"] * 5
    assert set(read_dates(source.rows["date"])[0].dt.to_string("%F %R")) == {"2024-11-23 21:05"}
    assert source.said["not_posts"]["count"] == 10


def test_telegram_pages_in_their_order(save, read):
    def page(*bodies):
        time = '<div class="pull_right date details" title="23.11.2024 00:30:00 UTC+03:00">00:30</div>'
        messages = (
            f'<div class="message default clearfix" id="message7"><div class="body">{time}{body}</div></div>'
            for body in bodies
        )
        return f'<!DOCTYPE html><div class="text bold">{BIO}</div>{"".join(messages)}'

    sender = '<div class="from_name">\nنور\n</div>'
    forwarded = (
        f'<div class="forwarded body"><div class="from_name">قناة</div><div class="text">{B}</div></div>'
    )
    save(page(f'{sender}<div class="text"><b>{C}</b><br>&lt;3</div>'), "export/messages10.html")
    save("body {}", "export/css/style.css")
    path = save(
        page(f'{sender}<div class="text">{A}</div>', '<div class="media_wrap"></div>', forwarded),
        "export/messages2.html",
    )
    source = read(path.parent)
    assert source.rows.select("id", "author", "text").rows() == [
        ("7", "نور", text) for text in [A, B, f"{C}\n<3"]
    ]
    assert (days(source), source.said["not_posts"]["count"]) == ({"2024-11-23"}, 1)


FEEDS = {
    "RSS": (
        f"<rss><channel><description>{BIO}</description>{{}}</channel></rss>",
        "<item><title>{text:.14}</title><description>&lt;p&gt;{text}&lt;/p&gt;</description>"
        "<category>ق{n}</category><pubDate>Sat, 23 Nov 2024 00:30:00 +0300</pubDate></item>",
    ),
    "Atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>',
        '<entry><title type="html">{text}</title><updated>2025-02-01T00:00:00Z</updated>'
        '<published>2024-11-23T10:00:00Z</published><category term="ق{n}"/></entry>',
    ),
    "other XML": ("<corpus>{}</corpus>", '<doc topic="ق{n}" date="2024-11-23"><body>{text}</body></doc>'),
}


@pytest.mark.parametrize("kind", FEEDS)
def test_feeds(read, kind):
    document, item = FEEDS[kind]
    content = document.format("".join(each(lambda text, n: item.format(text=text, n=n))))
    source = read(f'<?xml version="1.0" encoding="windows-1256"?>{content}'.encode("cp1256"), "feed")
    assert (source.texts, days(source)) == (TEXTS, {"2024-11-23"})
    assert source.rows[source.label_column].to_list() == ["ق1", "ق2", "ق3"]


@pytest.mark.parametrize("stamp", ["23/11/2024 à 15:05", "23.11.2024 ÖS 3:05", "23/11/24, 3:05 p. m."])
def test_whatsapp_in_other_languages(read, stamp):
    source = read("".join(f"{stamp} - نور: {text}\n" for text in [A, "<Médias omis>", B]), "chat.txt")
    assert source.texts == [A, B]
    assert read_dates(source.rows["date"])[0].dt.to_string("%F").to_list() == ["2024-11-23"] * 2


def test_telegram_pages_whose_first_holds_only_a_notice(read, save):
    notice = '<div class="message service" id="message1"><div class="body details">23 November</div></div>'
    post = '<div class="message default"><div class="date" title="23.11.2024 10:00:00"></div>'
    save(notice, "chat/messages.html")
    source = read(save(f'{post}<div class="text">{A}</div></div>', "chat/messages2.html").parent)
    assert (source.texts, source.date_column) == ([A], "date")


def test_instagram_albums_and_single_pictures_all_have_dates(read):
    album = {"title": A, "creation_timestamp": UNIX, "media": [{"creation_timestamp": 1}]}
    source = read([album, album, {"media": [{"title": B, "creation_timestamp": UNIX}]}])
    assert source.rows.select("text", source.date_column).rows() == [(A, UNIX), (A, UNIX), (B, UNIX)]


def test_google_play_reviews_are_not_the_developers_replies(read):
    def review(text, place):
        written = {"userComment": {"text": text, "lastModified": {"seconds": str(UNIX)}}}
        return {"reviewId": f"r{place}", "comments": [written, {"developerComment": {"text": BIO}}]}

    source = read({"reviews": each(review)})
    assert (source.texts, source.rows[source.date_column][0]) == (TEXTS, str(UNIX))


def test_likes_in_the_archive_from_x_keep_their_ids(read):
    likes = each(lambda text, place: {"like": {"tweetId": str(place), "fullText": text}})
    source = read(f"window.YTD.like.part0 = {json.dumps(likes)}", "like.js")
    assert (source.texts, source.rows["id"].to_list()) == (TEXTS, ["1", "2", "3"])


def test_the_posts_date_is_not_its_pages(read):
    rows = each(lambda text, place: f"201{place}-01-05,2024-11-2{place},{text}\n")
    assert read("Page Created,Post Created,Message\n" + "".join(rows), "a.csv").date_column == "Post Created"
