from itertools import pairwise

from hushfind.hub.crawl.sites.progress import moment
from hushfind.hub.monitoring.overview import MAX_SAMPLES, seconds_left, thin
from hushfind.wire.operating import Sample


def sample(seconds, fetched=0):
    return Sample(time=moment(1e9 + seconds), documents=0, fetched=fetched)


def test_the_quiet_before_a_crawl_does_not_lengthen_its_estimate():
    quiet = [sample(seconds, 7) for seconds in range(0, 52, 2)]
    recent = [*quiet, sample(52, 27), sample(54, 47)]

    assert seconds_left(recent, queued=100, pauses_seconds=0) == 10
    assert seconds_left(recent, queued=100, pauses_seconds=30) == 30
    assert seconds_left(recent, queued=0, pauses_seconds=0) is None
    assert seconds_left(quiet, queued=100, pauses_seconds=0) is None


def test_a_hub_that_has_run_for_days_keeps_its_last_minutes_in_detail():
    samples = [sample(1000 * (n - MAX_SAMPLES)) for n in range(MAX_SAMPLES)]
    first = samples[0]

    for seconds in range(0, 600, 2):
        samples.append(sample(seconds))
        thin(samples)

    minutes = [each.time for each in samples if each.time >= sample(0).time]
    assert (len(samples), samples[0]) == (MAX_SAMPLES, first)
    assert (minutes[-1] - minutes[0]).total_seconds() > 570
    assert max((b - a).total_seconds() for a, b in pairwise(minutes)) <= 30
