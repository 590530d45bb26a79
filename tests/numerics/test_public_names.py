import pkgutil
import subprocess
import sys

import sgdnumerics


def test_every_module_is_listed_and_every_name_resolves():
    modules = {module.name for module in pkgutil.iter_modules(sgdnumerics.__path__)}
    assert modules <= set(sgdnumerics.__all__)
    assert all(hasattr(sgdnumerics, name) for name in sgdnumerics.__all__)


def test_declaring_a_model_does_not_start_numba():
    code = "import sys, sgdnumerics; sgdnumerics.HistoricalModel; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
