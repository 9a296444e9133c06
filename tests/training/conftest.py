import pytest

from smolmix.training.data.dataset import Dataset
from smolmix.training.recipe import load_recipe


@pytest.fixture(scope="session")
def toy_recipe(pytestconfig):
    return load_recipe(pytestconfig.rootpath / "recipes/toy.toml")


@pytest.fixture(scope="session")
def toy_dataset(toy_recipe):
    return Dataset.load(toy_recipe.data, 0)
