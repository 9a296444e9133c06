"""How a server is set up."""

from dataclasses import dataclass
from pathlib import Path

from smolmix.runtime.folder import Model


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    api_keys: tuple[str, ...]
    char_limit: int
    queue_limit: int
    index: str | Path | None
    model: Model | None
    threads: int | None

    @property
    def byte_limit(self) -> int:
        """The largest body. A character takes up to twelve bytes, escaped in JSON or in a form."""
        return 12 * self.char_limit + 4096
