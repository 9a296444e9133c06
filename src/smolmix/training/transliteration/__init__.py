"""Building the transliteration models, which are counted rather than trained by gradient."""
