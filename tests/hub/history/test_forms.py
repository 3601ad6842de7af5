import pytest

from hushfind.hub.history.forms import families


@pytest.mark.parametrize(
    ("written", "typed", "language"),
    [
        ("Regulations", "regulation", "en"),
        ("currencies", "currency", None),
        ("currency", "currencies", "en"),
        ("virtuelles", "virtuelle", "fr"),
        ("émetteur", "emetteurs", "fr-CA"),
    ],
)
def test_a_logs_families_hold_the_forms_that_someone_may_type(written, typed, language):
    (family,) = families(written, language).values()
    assert typed in family and "regular" not in family
