"""SubRip and WebVTT subtitles: what is said, without the times that would break up its phrases."""

import html
import re

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.plain import typed_document
from hushfind.fetcher.convert.titles import choose_title

_TIMES = re.compile(r"\AWEBVTT|^(?:\d+ *\n)?[\d:.,]+ --> .*", re.M)
_SPEAKER = re.compile(r"<v[. ]([^<>]*)>")
_STYLE = re.compile(r"</?[\w:.]+(?: [^<>]*)?>|\{\\[^{}]*\}")
_SENTENCE_END = re.compile(r"(?<=[.?!。]) ")


def convert_subtitles(source: SourceFile) -> Conversion:
    text = "\n".join(source.decode().splitlines())
    kind = "vtt" if text.startswith("WEBVTT") else "srt"
    said = html.unescape(_STYLE.sub("", _SPEAKER.sub(r"\1: ", _TIMES.sub("", text))))
    document = typed_document(_SENTENCE_END.sub("\n", " ".join(said.split())), kind)
    document.title = choose_title(None, source, None)
    return Conversion(document)
