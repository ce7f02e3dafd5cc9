"""Importing part of a package whose `__init__` loads far more. Hooks import this, so it loads next to nothing."""

import sys
from importlib.util import find_spec, module_from_spec


def defer_package(name: str) -> None:
    """Its modules can be imported as ever. Its `__init__` runs when one of its own names is first asked for."""
    spec = None if name in sys.modules else find_spec(name)
    if spec is None or spec.loader is None:
        return
    package, loader = module_from_spec(spec), spec.loader

    def load(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = load
    sys.modules[name] = package
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, package)
