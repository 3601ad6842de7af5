import gc

import pytest

from hushfind.system.garbage import collector_paused


def test_the_collector_resumes_after_the_outermost_pause_even_on_an_error():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError

    assert gc.isenabled()
