"""A long text as chunks that one vector can describe."""

from itertools import pairwise

from smolmix.text.sentences import split_sentences
from smolmix.text.tokens import tokenize

LONGEST = 64
"""The most tokens in a chunk."""


def split_chunks(text: str) -> list[str]:
    """Runs of whole sentences which, put end to end, are the text.

    >>> [len(chunk.split()) for chunk in split_chunks("Ek do teen chaar. " * 15)]
    [48, 12]
    """
    if len(text) <= LONGEST:
        return [text]
    starts, size = [0], 0
    for sentence in split_sentences(text, tokenize(text)):
        for first in range(0, len(sentence), LONGEST):
            part = sentence[first : first + LONGEST]
            if size + len(part) > LONGEST:
                starts.append(part[0].start)
                size = 0
            size += len(part)
    return [text[start:end] for start, end in pairwise((*starts, len(text)))]
