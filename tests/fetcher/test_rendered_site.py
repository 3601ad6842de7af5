import json

from tests.support import needs


def shell(content):
    return f"<div id=root></div><script>root.innerHTML = {json.dumps(content)}</script>"


def test_a_site_built_by_scripts_is_crawled_and_reaches_no_other_server(up, site, make_site):
    needs.program("chromium", "chromium-browser")
    other = make_site()
    call = f"<script>fetch('{other.url('/secret')}', {{mode: 'no-cors'}})</script>"
    site.serve("/", shell("<p>Otters eat urchins. <a href=/kelp>More</a>"))
    site.serve("/kelp", shell(f"<p>Kelp forests recover. <img src={other.url('/pixel')}>") + call)

    up.crawl(site.url())

    assert up.found("urchins") == [site.url()]
    assert up.found("forests") == [site.url("/kelp")]
    assert up.client.search("forests", "hashed").hits[0].preview
    assert other.visits == []
