"""Getting the workers ready for a study."""

import gc
from importlib import import_module


def warm_up() -> None:
    """Import the analyses and compile their kernels."""
    import_module("mipgui.study.run").library_versions()
    import_module("mipgui.learn.kinds").warm_up()
    gc.freeze()
