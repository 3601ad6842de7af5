"""One real crawl of a site whose documents are behind gates, or have no plain link."""

HTML = {"Content-Type": "text/html"}
SESSION = "/(X(1)S(abcdefghijklmnopqrstuvwx))"
SECRET = "pass=s3cret/+=="
SET = {"Set-Cookie": f"{SECRET}; Path=/; HttpOnly"}


def gated(word, status, headers, body=""):
    """Give a page to whoever has the cookie, and this answer to anyone else."""

    def answer(request):
        if request.headers["Cookie"] == SECRET:
            request.answer(f"<p>The {word} order.".encode(), 200, HTML)
        else:
            request.answer(body.encode(), status, HTML | headers)

    return answer


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">One moment'


def test_gates_are_passed_and_embeds_are_fetched_within_the_rules(up, site, make_site):
    other, detect = make_site(), "/r/asp?AspxAutoDetectCookieSupport=1"
    site.routes |= {
        "/r/orders": gated("plain", 302, {"Location": "/session"}),
        "/r/unnamed": gated("unnamed", 302, {"Location": "/r/x"}),
        "/r/asp": gated("", 302, {"Location": detect} | SET),
        detect: gated("detected", 302, {"Location": SESSION + detect}),
        "/r/meta": gated("refreshed", 200, {}, refresh("0; url=/enter?to=/r/meta")),
        "/r/wait": gated("waited", 403, SET, refresh("0")),
        "/r/file": gated("handed", 403, {}),
        "/r/late": gated("late", 302, {"Location": "/SessionExpired.jsp"}),
        "/r/deep.pdf": gated("deep", 302, {"Location": "/r/"}),
        "/r/bound": gated("bound", 302, {"Location": "/r/terms"}),
        "/r/barred": gated("barred", 302, {"Location": "/private/session"} | SET),
        "/r/excluded": gated("excluded", 302, {"Location": "/hr/session"} | SET),
    }
    site.serve("/session", status=302, headers={"Location": "/r/orders"} | SET)
    site.serve("/r/x", status=302, headers={"Location": "/r/unnamed"} | SET)
    site.serve("/r/get", status=302, headers={"Location": "/r/file"} | SET)
    site.serve("/SessionExpired.jsp", "Start again.", headers=SET)
    site.redirect("/r/gone.pdf", "/r/", 302)
    site.serve("/r/terms", "Copies are unofficial. <a href=/r/accept>Go on</a>")
    site.serve("/r/accept", status=302, headers={"Location": "/r/bound"} | SET)
    site.serve("/r/away", status=302, headers={"Location": other.url("/session")} | SET)
    site.serve("/r/loop", status=302, headers={"Location": "/r/loop"} | SET)
    site.serve("/enter?to=/r/meta", refresh("0;URL='/r/meta'"), headers=SET)
    site.redirect("/r/bare", f"{SESSION}/r/bare", 302)
    site.serve(f"{SESSION}/r/bare", f"The cookieless order. <a href='{SESSION}/r/next'>Next</a>")
    site.serve(f"{SESSION}/r/next", "The following order.")
    site.serve("/frames/7", "The framed order under section 58<sup>4</sup> of the Act.")
    site.serve("/files/a.txt", body=b"The viewed order.")
    site.serve("/robots.txt", body=b"User-agent: *\nDisallow: /private/")
    names = ["orders", "unnamed", "asp", "meta", "wait", "get"]
    names += ["barred", "excluded", "away", "loop", "bare", "late", "deep.pdf", "gone.pdf", "bound"]
    links = "".join(f"<a href=/r/{name}>Go</a> " for name in names)
    embeds = "<object data=/frames/7></object><iframe src='/viewer.html?file=files/a.txt'></iframe>"
    embeds += """<button onclick="window.open('/popup?id=3')">Open</button>"""
    site.serve("/popup?id=3", "The popped order.")
    site.serve("/r/", links + embeds, headers=SET)

    crawled = up.crawl(site.url("/r/"), render="never", exclude=["/hr/"])

    expected = {"plain": "/r/orders", "unnamed": "/r/unnamed", "detected": "/r/asp"}
    expected |= {"refreshed": "/r/meta", "waited": "/r/wait", "handed": "/r/get"}
    expected |= {"late": "/r/late", "deep": "/r/deep.pdf", "bound": "/r/accept"}
    expected |= {"cookieless": "/r/bare", "following": "/r/next"}
    expected |= {"framed": "/frames/7", "viewed": "/files/a.txt", "popped": "/popup?id=3"}
    assert {word: list(up.found(word)) for word in expected} == {
        word: [site.url(path)] for word, path in expected.items()
    }
    for mode in ("hashed", "blind"):
        assert list(up.found('"under section 58 of the Act"', mode)) == [site.url("/frames/7")]
    assert not {"/private/session", "/hr/session"} & set(site.requested_paths)
    assert site.requested_paths.count("/r/gone.pdf") == 2
    assert other.visits == []
    assert "redirect-loop" in [each.reason for each in up.client.report(crawled.id).reasons]
    assert "s3cret" not in up.output


def test_a_start_page_behind_a_gate_keeps_its_scope(up, site):
    site.routes["/r/"] = gated("first", 302, {"Location": "/a/b"})
    site.serve("/a/b", status=302, headers={"Location": "/r/"} | SET)

    up.crawl(site.url("/r/"), render="never")

    assert list(up.found("first")) == [site.url("/r/")]
    assert [path for path in site.requested_paths if "." not in path] == ["/r/", "/a/b", "/r/"]
