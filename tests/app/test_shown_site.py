from tests.support.photos import photo, saved


def test_a_crawled_site_is_found_by_its_images_and_link_texts(up, site):
    site.serve(
        "/zoo/",
        """<title>Zoo</title><p>Welcome to the <a href=otters>mustelid house</a>.</p>
        <a href=private>Staff</a>""",
    )
    site.serve(
        "/zoo/otters",
        """<title>Otters</title><p>They eat urchins.</p><img src=/media/icon alt=Otter>
        <figure><img data-src=/media/a alt="An otter"><figcaption>In kelp</figcaption></figure>
        <img src=/media/shy alt=Otter><img src=/media/lost alt=Otter>""",
    )
    site.serve("/zoo/private", "<meta name=robots content=noimageindex>Keepers<img src=/media/b>")
    site.serve("/media/a", body=saved(photo(1)))
    site.serve("/media/icon", body=saved(photo(2, (32, 32)), "PNG"))
    site.serve("/media/shy", body=saved(photo(3)), headers={"X-Robots-Tag": "noindex"})

    assert up.run("site", "add", site.url("/zoo/")).returncode == 0
    assert up.run("wait").returncode == 0

    for mode in ("hashed", "blind"):
        for word in ("otter", "kelp"):
            assert up.found(f"{word} in:images", mode) == [site.url("/media/a")]
        assert site.url("/zoo/otters") in up.found("mustelid", mode)
    assert "/media/b" not in site.requested_paths
    assert "/media/" not in up.run("status").stdout + up.run("report").stdout
    assert "Images" in up.run("why", site.url("/media/a")).stdout

    assert up.run("site", "set", site.url("/zoo/"), "--no-images").returncode == 0
    up.client.wait()
    assert up.found("otter in:images") == []
