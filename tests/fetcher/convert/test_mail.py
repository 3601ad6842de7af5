from datetime import UTC, date, datetime
from email.message import EmailMessage

import compressed_rtf
import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.failures import FetchError
from tests.support import outlook as o

BODY = "Le comité a décidé de suspendre le permis."
HEADERS = [
    "From: Zoë Roy <zoe@law.example>",
    "To: clerk@court.example",
    "Date: Mon, 25 Mar 2024 23:30:00 -0400",
    "Subject: Décision 24-7",
]


def read(content, name="download", content_type=""):
    return convert(SourceFile(f"https://docs.example/{name}", content_type, content))


def files(conversion):
    return {each.name: each.open().read() for each in conversion.inner}


def letter(body=BODY, **options):
    message = EmailMessage()
    for line in HEADERS:
        name, _, value = line.partition(": ")
        message[name] = value
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("name", ["a.eml", "download", "a.txt", "a.pdf", "a.msg"])
@pytest.mark.parametrize(
    "options",
    [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "latin-1"}, {"subtype": "html"}],
)
def test_a_message_has_its_sender_subject_date_and_body(name, options):
    document = read(bytes(letter(**options)), name, "application/octet-stream").document
    assert document.text.split("\n") == [*HEADERS, BODY]
    assert (document.title, document.author) == ("Décision 24-7", "Zoë Roy <zoe@law.example>")
    assert (document.published, document.type) == (date(2024, 3, 25), "eml")


def test_apple_mail_and_windows_wrappings_change_nothing():
    plain = bytes(letter(cte="8bit"))
    for saved in (
        b"%d   \n%b<?xml version='1.0'?><plist>flags</plist>" % (len(plain), plain),
        b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"),
        plain.decode().encode("utf-16"),
    ):
        assert read(saved).document == read(plain).document


@pytest.mark.parametrize(
    ("plain", "rich"), [("See HTML.", f"<p>{BODY}<style>p{{}}</style>"), (BODY, "<img src=a>")]
)
def test_of_two_alternatives_the_one_with_the_words_is_read_once(plain, rich):
    message = letter(plain)
    message.add_alternative(rich, subtype="html")
    assert read(bytes(message)).document.text.split("\n") == [*HEADERS, BODY]


def test_attachments_and_forwarded_messages_are_inner_files():
    message = letter("See both.")
    message.add_attachment(b"%PDF-\xff", "application", "pdf", filename="arrêt n° 5.pdf")
    message.add_attachment(letter())
    conversion = read(bytes(message))
    inner = files(conversion)
    assert "Attachments: arrêt n° 5.pdf, Décision 24-7.eml\nSee both." in conversion.document.text
    assert inner["arrêt n° 5.pdf"] == b"%PDF-\xff"
    assert read(inner["Décision 24-7.eml"]).document == read(bytes(letter())).document


def test_careless_mail_is_read():
    raw = b"From: Andr\xe9\nDate: soon\nContent-Type: multipart/mixed; boundary=x\n\ncomit\xe9 <b>"
    assert read(raw, "a.eml").document.text == "From: André\nDate: soon\ncomité <b>"


def test_a_typed_memo_keeps_every_line():
    memo = "From: Ann\nTo: Bob\nMatter: 24-7\nSubject: Fees\nPay them."
    assert read(memo.encode(), "memo").document.text == memo


def test_an_encrypted_message_says_so():
    raw = b"Subject: Fees\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG"
    conversion = read(raw, "a.eml")
    assert (conversion.document.text, conversion.note.reason) == ("Subject: Fees", "locked")


def test_a_mailboxs_messages_keep_their_names_when_one_is_deleted():
    first, second = letter("One.\n>From here on."), letter("Two.")
    second["Message-ID"] = "<2@law.example>"
    stored = [b"From zoe Mon Mar 25 23:30:00 2024\n%b\n" % bytes(m) for m in (first, second)]
    both = files(read(b"".join(stored), "Inbox"))
    assert [read(each).document.text[-9:] for each in both.values()] == [" here on.", "24-7\nTwo."]
    assert list(files(read(stored[1], "a.mbox"))) == list(both)[1:]


def test_a_saved_page_is_read_without_its_pictures():
    conversion = read(
        b"From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n"
        b"\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n"
        b"Content-Location: https://a.example/\n\n<title>Fees</title><p>Le comi=\nt=C3=A9"
        b"\n--b\nContent-Type: text/css\n\np{}\n--b--\n",
        "a.mht",
    )
    document = conversion.document
    assert (document.title, document.text, document.type) == ("Fees", "Le comité", "mhtml")
    assert not files(conversion)


@pytest.mark.parametrize(
    "body",
    [
        {o.BODY: BODY + "\0"},
        {o.HTML: f"<p>{BODY}".encode(), 0x3FDE: 65001},
        {
            o.RTF: compressed_rtf.compress(
                rb"{\rtf1\ansi %b}" % BODY.encode().replace(b"\xc3\xa9", rb"\'e9")
            )
        },
    ],
)
def test_an_outlook_message_is_read_with_its_attachments(body):
    sent = datetime(2024, 3, 25, 9, tzinfo=UTC)
    fields = {o.SUBJECT: "Décision", o.SENDER: "Zoë", o.SENDER_ADDRESS: "/O=FIRM", o.SENT: sent}
    recipients = [{o.NAME: "Bob", o.ADDRESS: "bob@law.example", o.RECIPIENT_TYPE: 2}]
    forwarded = {o.SUBJECT: "Reçu", o.BODY: "Payé."}
    attachments = [{o.FILE_NAME: "arrêt.pdf", o.DATA: b"%PDF-\r\xff"}, {o.DATA: forwarded}]
    conversion = read(o.msg(fields | body, recipients, attachments))
    document, inner = conversion.document, files(conversion)
    assert document.text.split("\n") == [
        *("From: Zoë", "Cc: Bob <bob@law.example>", "Date: Mon, 25 Mar 2024 09:00:00 +0000"),
        *("Subject: Décision", "Attachments: arrêt.pdf, Reçu.eml", BODY),
    ]
    assert (document.type, document.published) == ("msg", sent.date())
    assert inner["arrêt.pdf"] == b"%PDF-\r\xff"
    assert read(inner["Reçu.eml"]).document.text == "Subject: Reçu\nPayé."


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (b"!BDN" + bytes(600), "export them as mbox"),
        (o.msg({o.RTF: b"not compressed RTF"}), "Save it again from Outlook"),
    ],
    ids=["pst", "damaged"],
)
def test_what_is_not_read_has_a_remedy(content, remedy):
    with pytest.raises(FetchError, match=remedy):
        read(content)
