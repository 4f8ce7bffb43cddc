import os
import subprocess
import sys

# numba is left with no place but the one that NUMBA_CACHE_DIR names, as in a read-only container.
KERNEL = """
import numba.core.caching
del numba.core.caching.CacheImpl._locator_classes[1:]
import numba, rimline.search
kernel = numba.njit(cache=True)(lambda: 1)
kernel()
print(sum(kernel.stats.cache_hits.values()))
"""


def python(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], encoding="utf-8", **options)


def test_help_loads_no_heavy_library():
    script = "import atexit, sys, rimline.cli; atexit.register(lambda: print(*sys.modules))"
    shown = python("-X", "utf8", "-c", f"{script}; rimline.cli.main()", "--help").split()
    assert "propagate" in shown and not {"numpy", "PIL", "starlette"} & set(shown)


def test_kernels_are_kept_where_numba_finds_no_place_for_them(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    env = os.environ | {"TMPDIR": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    assert [python(tmp_path / "kernel.py", env=env).strip() for _ in range(2)] == ["0", "1"]


def test_the_networks_runtime_is_told_to_send_no_telemetry_before_it_loads():
    script = "import os, sys, rimline.appearance"
    script += "; print('onnxruntime' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert python("-c", script, env=env).split() == ["False", "1"]
