"""Choosing the glosses to ship: those of the words that the pairs have too seldom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

import regex
from wordfreq import top_n_list, zipf_frequency

from smolmix.runtime.glosses import KNOWN, Glosses, bare_key, exact_key, loose_key
from smolmix.text.languages import ENGLISH, language_of_script
from smolmix.text.spelling import sound_key
from smolmix.text.tokens import WORD
from smolmix.training.data.corpora import Corpus, read_columns
from smolmix.training.data.dataset import Corpora, Dataset
from smolmix.training.data.spellings import Spellings, by_rule

_SHORTEST_SOUND = 5
_FULL_FORM = 8
"""How often a word must occur to be what a spelling with fewer vowels stands for."""
_COMMON_IN_ENGLISH = 3.0
_WORDS = regex.compile(r"\pL[\pL\pM\u200d' -]*")

Spelled = tuple[str, str]
"""A word in lower case, and the language of the texts that have it."""


def learn_glosses(corpora: Corpora, dataset: Dataset, target: str, inherited: Glosses) -> Glosses:
    """A word that the pairs have often enough is left to the model. Of two entries for a key, the first stands."""
    if not (corpora.glosses or inherited):
        return inherited
    known, spellings = corpora.known, dataset.spellings
    words, usual = _count(dataset)
    seen: dict[str, float] = defaultdict(float)
    for (text, language), times in words.items():
        for key in {exact_key(text, language), *(loose_key(x, language) for x in _typed(text, language, spellings))}:
            seen[key] += times

    def is_known(text: str, language: str) -> bool:
        """In whichever script, since the model reads them alike."""
        return sum(seen[exact_key(each, language)] for each in {text, *_typed(text, language, spellings)}) >= known

    table = {} if corpora.glosses else inherited.entries()
    table |= {key: KNOWN + table[key].removeprefix(KNOWN) for key in table.keys() & seen if seen[key] >= known}
    entries = list(_entries(corpora.glosses, target))
    for language, text, gloss in entries:
        table.setdefault(exact_key(text, language), KNOWN * is_known(text, language) + gloss)
    for language, text, gloss in entries:
        for latin in _typed(text, language, spellings):
            # A short or an English-looking spelling may as well be something else.
            if len(sound_key(latin)) >= _SHORTEST_SOUND and not (_is_english(latin) or is_known(text, language)):
                key = loose_key(latin, language)
                if seen[key] >= known or table.setdefault(key, gloss) != gloss:
                    table.setdefault(exact_key(latin, language), gloss)
    for (text, language), times in words.items():
        if is_known(text, language):
            table.setdefault(exact_key(text, language), KNOWN + usual.get((text, language), ""))
        if language != ENGLISH and not language_of_script(text[0]) and len(text) > 3 and times >= _FULL_FORM:
            table.setdefault(bare_key(text, language), text)
    if target == ENGLISH:  # An English word is not short for anything.
        table |= {exact_key(word, ENGLISH): KNOWN for word in top_n_list(ENGLISH, 30_000) if _is_english(word)}
    return Glosses.of(table)


def _count(dataset: Dataset) -> tuple[dict[Spelled, float], dict[Spelled, str]]:
    """How often each source word is drawn, the commonest first, and the word that it is mostly aligned with."""
    drawn: dict[Spelled, float] = defaultdict(float)
    links: dict[Spelled, Counter[str]] = defaultdict(Counter)
    for pool in dataset.labelled:
        for example in pool.examples:
            for word in example.source:
                if example.target and word.token.kind == WORD:
                    drawn[spelled := (word.token.text.lower(), example.language)] += pool.weight
                    links[spelled]["" if word.link is None else example.target[word.link].text] += 1
    commonest = sorted(drawn, key=drawn.__getitem__, reverse=True)
    usual = {
        word: linked
        for word, its in links.items()
        for linked, times in its.most_common(2)[::-1]
        if linked and times > its.total() / 3
    }
    return {word: drawn[word] for word in commonest}, usual


def _is_english(word: str) -> bool:
    return zipf_frequency(word, ENGLISH) >= _COMMON_IN_ENGLISH


def _entries(corpora: Iterable[Corpus], target: str) -> Iterator[tuple[str, str, str]]:
    """Each language, word and gloss. For a model that writes a file's language, its entries are turned round."""
    for corpus in corpora:
        for word, gloss in read_columns(corpus.path):
            if _WORDS.fullmatch(gloss) and not (corpus.language == target and " " in gloss):
                yield (ENGLISH, gloss, word) if corpus.language == target else (corpus.language, word, gloss)


def _typed(word: str, language: str, spellings: Mapping[str, Spellings]) -> list[str]:
    """How a word that is not English is most likely typed in Latin letters."""
    if language == ENGLISH or not language_of_script(word[0]):
        return [word] * (language != ENGLISH)
    return [latin for latin in dict.fromkeys((by_rule(word), spellings[language].usual(word))) if latin]
