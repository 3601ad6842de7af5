import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html

ORIGIN = "https://site.test"


def links(html):
    conversion = convert_html(SourceFile(f"{ORIGIN}/r/page", "text/html", html.encode()))
    return [link.removeprefix(ORIGIN) for link in conversion.links]


@pytest.mark.parametrize(
    "html",
    [
        "<embed src='/f/a.pdf#page=2'>",
        "<object data=/f/a.pdf></object>",
        "<object><param name=src value=/f/a.pdf></object>",
        "<frameset><frame src=/f/a.pdf></frameset>",
        "<iframe data-src=/f/a.pdf></iframe>",
        "<iframe src='/f/viewer.html?file=a.pdf'></iframe>",
        "<iframe src='/ViewerJS/#../f/a.pdf'></iframe>",
        "<a href='/pdfjs/web/viewer.html?file=%2Ff%2Fa.pdf#zoom=50'>Order</a>",
        f"<iframe src='https://docs.test/gview?embedded=true&url={ORIGIN}/f/a.pdf'></iframe>",
        "<iframe srcdoc='<embed src=/f/a.pdf>'></iframe>",
        "<button onclick=\"window.open('/f/a.pdf', 'name', 'width=9')\">Open</button>",
        "<table><tr onclick=\"location.href='../f/a.pdf'\"><td>Order</table>",
        "<a href=\"javascript:show('/f/a.pdf')\">Order</a>",
        "<div data-href=/f/a.pdf>Order</div>",
        "<div data-pdf-url=/f/a.pdf></div>",
        "<select><option value=0>Choose<option value=/f/a.pdf>Order</select>",
        "<map><area href=/f/a.pdf></map>",
        "<link rel=alternate type=application/pdf href=/f/a.pdf>",
        "<link rel=enclosure href=/f/a.pdf>",
        "<meta name=citation_pdf_url content=/f/a.pdf>",
        "<form action=/f/a.pdf><button>Download</button></form>",
        "<svg><a xlink:href=/f/a.pdf><text>North</text></a></svg>",
        "<div data-ajax-replace=/f/a.pdf></div>",
        """<div data-config='{"file": {"url": "/f/a.pdf"}}'></div>""",
        """<a href="javascript:get('a')">A</a>
        <script>function get(name) { window.open("/f/" + name + ".pdf", "w") }</script>""",
        """<a href=# onclick="return get('f', 'a')">A</a><script>function get(folder, name) {
        var url = '/' + folder + '/' + encodeURIComponent(name) + '.pdf'; location.href = url }
        </script>""",
        "<p><noscript><a href=/f/a.pdf>Order</a></noscript>",
        "<pdf-viewer src=/f/a.pdf></pdf-viewer>",
        '<script>// It\'s shown here.\nembed({"url": "\\/f\\/a.pdf"})</script>',
    ],
)
def test_a_file_without_a_plain_link_is_found(html):
    assert "/f/a.pdf" in links(html)


@pytest.mark.parametrize(
    "html",
    [
        "<a onclick=\"window.open('/get?id=' + id)\">Order</a>",
        "<div data-url='/f/{id}.pdf' data-link=true></div><img data-src=/f/a>",
        "<a data-url=/delete/3 data-method=post>Delete</a><a rel=nofollow data-url=/a>A</a>",
        "<form action=/f/a.pdf method=post><button>Order a copy</button></form>",
        "<a onclick=get(1)>A</a><script>function get(n) { location = base + '/f?' + n }</script>",
        "<a onclick=remove(1)>A</a><script>function remove(n) { location = '/f?' + n }</script>",
        "<select><option value=2024/25>Year<option value=en>English</select>",
        '<script>load({"name": "a.pdf"}, base + "/b.pdf")</script>',
    ],
)
def test_what_is_only_part_of_an_address_or_an_action_is_not_requested(html):
    assert links(html) == []


@pytest.mark.parametrize(
    ("call", "is_named"),
    [
        ("__doPostBack('grid$ctl02$lnkDownload','')", True),
        ("openDocument(12)", True),
        ("openDocument('/f/a.pdf')", False),
        ("__doPostBack('grid','Sort$Name')", False),
    ],
)
def test_rows_whose_documents_have_no_address_are_named(call, is_named):
    html = f'<table><tr><td>Acme<td><a href="javascript:{call}">Order</a></table>'
    assert bool(convert_html(SourceFile(ORIGIN, "text/html", html.encode())).note) == is_named
