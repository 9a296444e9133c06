"""Sentences of random common words, which show the tag head the languages that it must turn away."""

from itertools import accumulate
from random import Random

from wordfreq import get_frequency_dict

from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import OTHER, UNKNOWN
from smolmix.text.tokens import MARK, Token, tokenize
from smolmix.training.data.examples import Example, Word

_UNSUPPORTED = "fr fr fr pt pt pt it it de de id id nl tr ca ro pl sv da fi hu cs sh fil vi lt".split()


def word_list_examples(count: int, random: Random) -> list[Example]:
    """Nearly half are in supported languages, so that nonsense is no sign of a foreign one."""
    codes = [*_UNSUPPORTED, *(ENGLISH, "es") * 6, *LANGUAGES, *LANGUAGES]
    examples = []
    for code in codes if count else ():
        supported = code == ENGLISH or code in LANGUAGES
        frequencies = list(get_frequency_dict(code, "small").items())[:20_000]
        # Every list has some English in it.
        english = get_frequency_dict(ENGLISH, "small") if code != ENGLISH else {}
        words = {
            word: frequency
            for word, frequency in frequencies
            if english.get(word, 0) < frequency and tokenize(word) == [Token(word)]
        }
        choices, weights = list(words), list(accumulate(words.values()))
        for _ in range(count // len(codes)):
            texts = random.choices(choices, cum_weights=weights, k=random.randint(2, 14))
            texts = [
                text.capitalize() if random.random() < (0.1 if n else 0.6) else text for n, text in enumerate(texts)
            ]
            source = [Word(Token(text), code if supported else UNKNOWN) for text in texts]
            if random.random() < 0.6:
                source.append(Word(Token(random.choice("..?!"), MARK, glued=True), OTHER))
            examples.append(Example(code if supported else UNKNOWN, source))
    return examples
