import gc

import pytest

from hushfind.system.garbage import collector_paused, loading_libraries


def test_the_collector_resumes_after_the_outermost_pause_even_on_an_error():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError

    assert gc.isenabled()


def test_what_is_loaded_at_the_start_is_never_walked():
    with loading_libraries():
        loaded = [[]]
    assert gc.isenabled() and not any(each is loaded for each in gc.get_objects())
