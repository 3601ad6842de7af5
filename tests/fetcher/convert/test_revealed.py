import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html

PROSE = "<p>" + "Otters eat sea urchins. " * 40 + "</p>"


def text_of(html):
    return convert_html(SourceFile("https://site.test/", "text/html", html.encode())).document.text


@pytest.mark.parametrize(
    "html",
    [
        '<h2>Fees</h2><div class=section-body style="display:none">Levy</div>',
        "<div><button>Fees</button></div><p hidden>Levy</p>",
        "<ul><li>Fees<li hidden>Levy is due on the first of March.</ul>",
        "<div hidden=until-found>Levy</div>",
        "<details><summary>Fees</summary>Levy</details>",
        "<dialog>Levy<form method=dialog><button>Close</button></form></dialog>",
        "<a data-bs-target=#fees>Fees</a></main><div class=modal id=fees>Levy</div>",
        "<button onclick=fees.showModal()>Fees</button></main><dialog id=fees>Levy</dialog>",
        "<x-a><template shadowrootmode=open><template>No</template><p>Levy</template></x-a>",
        "<iframe srcdoc='&lt;p>Levy&lt;script>No&lt;/script>'></iframe>",
        "<a data-toggle=popover data-content='<b>Levy</b>'>Fees</a>",
        "<p>Pay the <span style=display:none>Levy</span><a href=#>Read more</a>",
        "<va-accordion-item header=Levy><p>It is due.</p></va-accordion-item>",
        "<gcds-details details-title=Levy>It is due.</gcds-details>",
        "<textarea readonly>Levy</textarea>",
    ],
)
def test_what_a_browser_shows_or_a_click_reveals_is_found_once(html):
    text = text_of(f"<main>{PROSE}{html}")
    assert text.count("Levy") == 1
    assert "No" not in text


@pytest.mark.parametrize(
    "html",
    [
        "<button>Send</button><p class=form-error hidden>Levy could not be sent. Try again.</p>",
        "<dialog>Levy uses cookies.</dialog>",
        "</main><div class=modal id=unopened>Levy</div>",
    ],
)
def test_a_page_s_own_notices_stay_out(html):
    assert "Levy" not in text_of(f"<main>{PROSE}{html}")
