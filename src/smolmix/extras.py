"""One clear line when an optional part of the package is not installed."""

from importlib.util import find_spec

from smolmix.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MissingExtraError(
            f"This needs the `{extra}` extra ({missing[0]} is missing). In the checkout: pip install '.[{extra}]'"
        )
