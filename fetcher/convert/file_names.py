"""The name that a download or an attachment is given in a header, and its ending."""

from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import collapse_rfc2231_value
from urllib.parse import unquote

MAX_NAME_LENGTH = 255


def download_name(header: str, parameter: str = "filename") -> str | None:
    """Return the name in a Content-Disposition, without any path. `filename*` wins (RFC 6266)."""
    if not header:
        return None
    message = Message()
    message["Content-Disposition"] = header
    try:
        parameters = message.get_params([], "Content-Disposition")
    except (TypeError, ValueError):  # The pieces of a long name are misnumbered.
        return None
    values = [value for name, value in parameters if name.lower() == parameter]
    if extended := [value for value in values if isinstance(value, tuple)]:
        name = collapse_rfc2231_value(extended[0])
    else:  # Browsers undo both of these encodings, which no standard allows here.
        name = unquote(decoded_words(values[0])) if values else ""
    name = " ".join(name.replace("\\", "/").rpartition("/")[2].split())
    return "".join(filter(str.isprintable, name))[-MAX_NAME_LENGTH:] or None


def decoded_words(header: str) -> str:
    """Return a header's value on one line, with what RFC 2047 encodes in it decoded."""
    return str(HeaderRegistry()("subject", " ".join(header.split())))


def ending_of(url: str, file_name: str | None) -> str:
    """Return the ending of the file's name or else of its URL, in lower case and without a dot."""
    name = file_name if file_name and "." in file_name else url.partition("#")[0].partition("?")[0]
    return name.rpartition(".")[2].lower()
