import subprocess
import sys

# In a new process, because other tests have loaded the kernels already.
SCRIPT = """
import numpy as np, rimline
from numba.core.registry import CPUDispatcher
from scipy.ndimage import gaussian_filter

rimline.warm_up()
CPUDispatcher.compile = lambda kernel, types: print(kernel.__name__, types)
rng = np.random.default_rng(0)
image = gaussian_filter(rng.normal(size=(900, 900, 3)), (3, 3, 0))
for tool in (rimline.Wire(image), rimline.Grower(image)):
    for click in rng.uniform(200, 700, (6, 2)):
        tool.click(click)
    outline = tool.close()
rimline.snap(image, [rimline.mend(image, outline, (450, 450))])
"""


def test_after_warming_up_no_click_waits_for_the_compiler():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("", "")
