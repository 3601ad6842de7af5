import subprocess
import sys


def test_the_child_that_examines_changes_loads_no_database_library():
    modules = ("findings", "forms", "log", "across_pages.sample_reading")
    imports = ", ".join(f"hushfind.hub.history.{name}" for name in modules)
    script = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sqlalchemy", "alembic"} & set(loaded)
