"""One script's model from its corpora, with the ranking's weights fitted on a part held out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import log, log10
from pathlib import Path
from random import Random
from zlib import crc32

import msgspec
from wordfreq import get_frequency_dict

from smolmix.text.languages import language_of_script
from smolmix.text.spelling import native_form
from smolmix.text.tokens import WORD, tokenize
from smolmix.training.data.corpora import read_columns, read_lines
from smolmix.training.data.spellings import word_pairs
from smolmix.training.recipe import TransliterationRecipe
from smolmix.training.transliteration.attestations import attested_spellings, standard_forms
from smolmix.training.transliteration.kneser_ney import estimate
from smolmix.training.transliteration.letter_alignment import align_letters
from smolmix.training.transliteration.ranking import Pair, fit_ranking
from smolmix.transliteration.context import EDGE
from smolmix.transliteration.model import (
    LETTER_SYMBOLS,
    LONGEST_WORD,
    ScriptModel,
    Tables,
    letter_symbols,
)

_RUNNING_WORDS = 4000
_MOST_WORDS = 160_000


def build_all(recipe: TransliterationRecipe, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for language in dict.fromkeys(corpus.language for corpus in recipe.spellings):
        lines, loose = (
            [line for corpus in corpora if corpus.language == language for line in read_columns(corpus.path)]
            for corpora in (recipe.spellings, recipe.attestations)
        )
        text = [
            line.partition("\t")[0]
            for corpus in recipe.text
            if corpus.language == language
            for line in read_lines(corpus.path)
        ]
        build(language, lines, text, loose).save(folder / f"{language}.npz")


def build(language: str, lines: Sequence[Pair], text: Sequence[str], loose: Sequence[Pair] = ()) -> ScriptModel:
    """Fit the ranking on a model that has seen neither some sentences nor some words, then count everything."""
    exact, lines = len(lines), [*lines, *loose]
    pairs = [[pair for pair in word_pairs(*line) if _usable(pair, language)] for line in lines]
    sentences = [_native_words(native, language) for _, native in lines]
    other_text = [_native_words(line, language) for line in text]
    distinct = list(dict.fromkeys(pair for line in pairs[:exact] for pair in line))
    units = dict(zip(distinct, align_letters(distinct), strict=True))

    def counted(kept: Sequence[int]) -> ScriptModel:
        running = [sentences[index] for index in kept if len(sentences[index]) > 2] + other_text
        return _count(language, Counter(pair for index in kept for pair in pairs[index]), units, running)

    # A word's other spellings and forms are held out with it, since the start of the native side decides.
    held = [
        crc32((native[:4] if len(its) == 1 else native).encode()) % 7 == 0
        for (_, native), its in zip(lines, pairs, strict=True)
    ]
    unseen = {native for line, out in zip(pairs, held, strict=True) if out and len(line) == 1 for _, native in line}
    partial = counted([i for i, line in enumerate(pairs) if not (held[i] or (len(line) == 1 and line[0][1] in unseen))])
    words, running = (
        [
            pair
            for line, out in zip(pairs[:exact], held, strict=False)
            if out and (len(line) == 1) == alone
            for pair in line
        ]
        for alone in (True, False)
    )
    weights, traits = fit_ranking(
        partial, list(dict.fromkeys(words)), Random(0).sample(running, min(len(running), _RUNNING_WORDS))
    )
    whole = counted(range(len(lines)))
    return replace(whole, tables=msgspec.structs.replace(whole.tables, weights=weights, traits=traits))


def _count(
    language: str, pairs: Counter[Pair], units: dict[Pair, list[str] | None], sentences: Sequence[list[str]]
) -> ScriptModel:
    aligned = [sequence for pair in pairs if (sequence := units.get(pair))]
    inventory = ["", *sorted({unit for sequence in aligned for unit in sequence})]
    number = {unit: index for index, unit in enumerate(inventory)}
    joint = estimate([[number[unit] for unit in sequence] for sequence in aligned], len(inventory), 6, 5)

    counts = Counter(word for sentence in sentences for word in sentence)
    frequencies = _frequencies(language, counts, (native for _, native in pairs))
    letters = estimate([letter_symbols(word) for word in frequencies], LETTER_SYMBOLS, 5, 4)
    standard = standard_forms(frequencies)
    attested = attested_spellings(pairs, frequencies, standard, language)
    tables = Tables(inventory, frequencies, attested, standard, _affinities(sentences, counts), [])
    return ScriptModel(tables, joint, letters)


def _frequencies(language: str, counts: Counter[str], listed: Iterable[str]) -> dict[str, int]:
    shares: dict[str, float] = defaultdict(float, dict.fromkeys(listed, 2e-8))
    for word, share in get_frequency_dict(language).items():
        if (native := native_form(word)) and all(language_of_script(letter) == language for letter in native):
            shares[native] += share / 2
    total = counts.total()
    for word, times in counts.items():
        shares[word] += (times - 0.7) / total / 2
    commonest = sorted(shares.keys() - {EDGE}, key=lambda word: (-shares[word], word))[:_MOST_WORDS]
    return {word: round(10 * log10(shares[word] * 1e9)) for word in commonest}


def _affinities(sentences: Sequence[list[str]], counts: Counter[str]) -> dict[str, int]:
    """Smoothed pointwise mutual information, both for pairs that attract and for common words that repel."""
    seen = Counter(pair for sentence in sentences for pair in pairwise((EDGE, *sentence, EDGE)))
    counts = counts + Counter({EDGE: len(sentences)})
    total = counts.total()
    common = [word for word, _ in counts.most_common(300)]
    pairs = {pair for pair, times in seen.items() if times > 2} | {(one, other) for one in common for other in common}
    scores = {
        f"{one} {other}": round(10 * log((seen[one, other] + 0.7) / (counts[one] * counts[other] / total + 0.7)))
        for one, other in pairs
    }
    return {pair: score for pair, score in scores.items() if abs(score) >= 6}


def _usable(pair: Pair, language: str) -> bool:
    latin, native = pair
    return latin.isalpha() and len(latin) <= LONGEST_WORD and language_of_script(native[0]) == language


def _native_words(text: str, language: str) -> list[str]:
    words = (
        native_form(token.text) if token.kind == WORD and language_of_script(token.text[0]) == language else EDGE
        for token in tokenize(text if not text.isascii() else "")
    )
    return [word for before, word in pairwise((EDGE, *words)) if word or before]
