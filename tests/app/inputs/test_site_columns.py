"""Each column of a list of sites is used, or named as not used."""

import pytest

from hushfind.app.inputs.site_list import read_site_list


def read(tmp_path, header, cells):
    (file := tmp_path / "sites.csv").write_text(f"{header}\nhttps://a.example/;{cells}\n", "utf-8")
    return read_site_list(file)


@pytest.mark.parametrize(
    ("header", "cells", "options", "unused"),
    [
        ("url;delay (ms)", "1500", {"delay_seconds": 1.5}, []),
        ("url;Delay_ms", "1,500", {"delay_seconds": 1.5}, []),
        ("url;Crawl delay in minutes", "0,5", {"delay_seconds": 30}, []),
        ("url;delay", "250 ms", {"delay_seconds": 0.25}, []),
        ("Adresse;Nom;Délai", "Régie;2", {"label": "Régie", "delay_seconds": 2}, []),
        ("url;exclude", "/news/ /jobs/", {"exclude": ["/news/", "/jobs/"]}, []),
        ("url;À exclure", '"/a b/;*.csv$"', {"exclude": ["/a b/", "*.csv$"]}, []),
        ("url;exclude;Max pages", "n/a;50", {"max_pages": 50}, []),
        ("url;Include?;Owner;Notes", "yes;Ann;", {}, ["Include?", "Owner"]),
        ("url;delay (days);delay", "1;2", {"delay_seconds": 2}, ["delay (days)"]),
        ("Anschrift;Wartezeit", "2", {}, ["Wartezeit"]),
    ],
)
def test_a_column_is_used_or_named(tmp_path, header, cells, options, unused):
    listed = read(tmp_path, header, cells)
    [(_, site)] = listed.sites
    assert site.model_dump(exclude_none=True) == {"source": "https://a.example/", **options}
    assert (listed.unused, listed.faults) == (unused, [])


def test_a_lists_patterns_are_added_to_those_of_the_command(up, tmp_path, site):
    (file := tmp_path / "sites.csv").write_text(f"url,exclude,owner\n{site.url()},/news/,Ann\n")
    done = up.run("site", "add", file, "--exclude", "/jobs/", "--paused")
    assert done.returncode == 0 and "not used: 'owner'" in done.stderr
    assert up.client.sites()[0].exclude == ["/jobs/", "/news/"]
