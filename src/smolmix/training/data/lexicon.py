"""The lexicon: how to romanize the native words that the rules get wrong, English loans above all."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from smolmix.runtime.lexicon import Lexicon
from smolmix.text.languages import ENGLISH, SCRIPTED, language_of_script
from smolmix.text.spelling import native_form
from smolmix.training.data.dataset import Dataset
from smolmix.training.data.examples import Example
from smolmix.training.data.silver import borrowed, same_consonants
from smolmix.training.data.spellings import by_rule
from smolmix.transliteration.model import LONGEST_WORD, SHIPPED, load_script

_SHORTEST_GUESS = 5
_LIKELY = -2.0


def learn_lexicon(dataset: Dataset, target: str) -> Lexicon:
    if target != ENGLISH:
        return Lexicon(target=target)
    seen, loans = _aligned_loans(chain.from_iterable(pool.examples for pool in dataset.labelled))
    romanized = {native: latin for each in dataset.spellings.values() for native, latin in each.exceptions().items()}
    languages = {pool.examples[0].language for pool in dataset.labelled if pool.examples}
    for language in sorted(languages & SCRIPTED.keys()):
        guesses = _guessed_loans(dataset.english.nouns, language)
        loans = {native: english for native, english in guesses.items() if native not in seen} | loans

    def is_loan(native: str, english: str) -> bool:
        """Not if people type it otherwise, or if it ends in a vowel that the English lacks, which is an ending."""
        usual = dataset.spellings[language_of_script(native[0]) or ""].usual(native)
        return usual in (None, english) and (by_rule(native)[-1] not in "aeiou" or english[-1] in "aeiouywh")

    loans = {native: english for native, english in loans.items() if is_loan(native, english)}
    romanized = {native: latin for native, latin in romanized.items() if native not in loans}
    return Lexicon(romanized, loans, dataset.english.cased, dataset.english.common)


def _aligned_loans(examples: Iterable[Example]) -> tuple[Counter[str], dict[str, str]]:
    """How often each native word is aligned, and those that are mostly aligned with a word that sounds like them."""
    seen: Counter[str] = Counter()
    alike: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for word in example.source:
            if word.link is not None and not word.token.text.isascii():
                seen[native := native_form(word.token.text)] += 1
                if loan := borrowed(word, example):
                    alike[native][loan.lower()] += 1
    usual = {native: english.most_common(1)[0] for native, english in alike.items()}
    return seen, {
        native: english
        for native, (english, times) in usual.items()
        if times > seen[native] / 2 and same_consonants(native, english, 3 if times > 1 else 4)
    }


def _guessed_loans(nouns: Iterable[str], language: str) -> dict[str, str]:
    """English nouns under the spellings that the transliteration model expects them to have."""
    if not (SHIPPED / f"{language}.npz").exists():
        return {}
    words = sorted(w for w in nouns if w.isascii() and w.isalpha() and _SHORTEST_GUESS <= len(w) <= LONGEST_WORD)
    candidates = load_script(SHIPPED, language).candidates(words)
    guesses = sorted((score, native, word) for word in words for native, score in candidates[word].items())
    return {native: word for score, native, word in guesses if score > _LIKELY and same_consonants(native, word, 4)}
