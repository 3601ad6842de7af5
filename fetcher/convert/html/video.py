"""Says whether a page's main content embeds a video.

Finding the main content takes players away with all else that is not text, so their places are
marked before it and looked for after.
"""

import re

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import Elements

PLAYERS = (
    *("video", "iframe", "embed"),
    *("lite-youtube", "lite-vimeo", "amp-youtube", "amp-video", "video-js"),
)
PLAYER_ADDRESS = re.compile(
    r"//(?:[\w-]+\.)*(?:youtube(?:-nocookie)?\.com/(?:embed|v)/|player\.vimeo\.com/"
    r"|dailymotion\.com/(?:embed|player)|wistia\.(?:net|com)/embed/|players\.brightcove\.net/"
    r"|(?:player|clips)\.twitch\.tv/|embed\.ted\.com/|loom\.com/embed/|kaltura\.com/p/"
    r"|(?:jwplayer|jwplatform)\.com/players/|play\.vidyard\.com/|videopress\.com/embed/"
    r"|panopto\.(?:com|eu)/Panopto/Pages/Embed|facebook\.com/plugins/video|tiktok\.com/embed/"
    r"|rumble\.com/embed/|player\.bilibili\.com/|cloudflarestream\.com/)"
    r"|/videos/embed/",  # PeerTube, on any host.
    re.IGNORECASE,
)
_MARK = "data-hushfind-video"


def mark_players(elements: Elements) -> bool:
    """Mark the element that each player stands in. Return whether there is any."""
    places = [node.parent for tag in PLAYERS for node in elements[tag] if _plays(node)]
    for place in filter(None, places):
        place.attrs[_MARK] = ""
    return bool(places)


def has_player(content: LexborNode) -> bool:
    """Say whether a marked element is among the content."""
    return content.css_first(f"[{_MARK}]") is not None


def _plays(node: LexborNode) -> bool:
    attributes = node.attributes
    # Lazy loaders and consent notices keep the address in `data-src` or the like.
    addresses = [value for name, value in attributes.items() if value and name.endswith("src")]
    if node.tag in ("iframe", "embed"):
        return any(map(PLAYER_ADDRESS.search, addresses))
    if node.tag != "video":
        return True
    is_backdrop = {"autoplay", "loop"} <= attributes.keys() and "controls" not in attributes
    return not is_backdrop and bool(addresses or node.css_first("source"))
