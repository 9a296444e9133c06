"""The language of each word, and of a text."""
