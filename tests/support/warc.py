"""Writes WARC records byte by byte, so that they can be as odd as real ones."""

import hashlib
import uuid


def record(kind, url, day, block, **fields):
    named = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:uuid:{uuid.uuid4()}>",
        "WARC-Target-URI": url,
        "WARC-Date": f"{day}T12:00:00Z" if len(day) == 10 else day,
        "Content-Length": len(block),
    } | {name.replace("_", "-"): value for name, value in fields.items()}
    head = "".join(f"{name}: {value}\r\n" for name, value in named.items())
    return f"WARC/1.0\r\n{head}\r\n".encode() + block + b"\r\n\r\n"


def html(text):
    return f"<title>Fees</title><p>{text}</p>".encode()


def answer(body, status=200, headers=None):
    named = {"Content-Type": "text/html"} | (headers or {})
    head = "".join(f"{name}: {value}\r\n" for name, value in named.items())
    return f"HTTP/1.1 {status} Whatever\r\n{head}\r\n".encode() + body


def digest(body):
    return f"sha1:{hashlib.sha1(body).hexdigest()}"


def response(url, day, body=b"", status=200, headers=None, **fields):
    block = answer(body, status, headers)
    return record("response", url, day, block, WARC_Payload_Digest=digest(body), **fields)


def revisit(url, day, body):
    return record("revisit", url, day, answer(b""), WARC_Payload_Digest=digest(body))
