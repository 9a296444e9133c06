"""Search over code-mixed text, on LanceDB. Needs the `search` extra."""

from smolmix.extras import require

require("search", "lancedb", "tokenizers", "huggingface_hub", "Stemmer", "sklearn")
