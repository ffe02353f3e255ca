"""The examples of the guide, the README and the docstrings."""

import doctest
import importlib
import inspect
import re

import pytest
from conftest import ROOT

import styk


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/approximate.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples, names = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S), {}
    assert examples
    for example in examples:
        exec(compile(example, page, "exec"), names)


def test_the_docstring():
    failed, tried = doctest.testmod(styk)
    assert tried and not failed


def public(module):
    """Its names, and the methods and properties of its classes."""
    for name in module.__all__:
        yield name, (thing := getattr(module, name))
        for owner in getattr(thing, "__mro__", ()):
            for key, member in vars(owner).items():
                is_code = inspect.isroutine(member) or inspect.isdatadescriptor(member)
                if is_code and owner.__module__.startswith("styk") and not key.startswith("_"):
                    yield f"{name}.{key}", member


@pytest.mark.parametrize("module", ["styk", "styk.dask", "styk.deform", "styk.ompl", "styk.trimesh"])
def test_what_is_public_has_docs_and_can_grow(module):
    for name, thing in public(importlib.import_module(module)):
        assert thing.__doc__ and not thing.__doc__.startswith(f"{name}("), name
        if inspect.isclass(thing):
            assert not issubclass(thing, tuple) and not getattr(thing, "__match_args__", ()), name
