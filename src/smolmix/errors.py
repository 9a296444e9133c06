"""The errors that a caller can cause, and so can fix."""


class SmolmixError(Exception):
    """The base of every error whose message is meant for the user."""


class InputError(SmolmixError, ValueError):
    """A text, a file or an option can't be used."""


class ModelError(SmolmixError):
    """A model folder is missing, damaged or of a newer format."""


class StoreError(SmolmixError):
    """A search index is missing, can't be read or written, or was built with another embedder."""


class RecipeError(SmolmixError):
    """A training recipe, or a corpus that it names, can't be used."""


class MissingExtraError(SmolmixError, ImportError):
    """A feature's optional dependencies are not installed."""
