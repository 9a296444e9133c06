"""The terms by which words match, whatever their script or spelling.

Indexes store these, so a change to them is a change of the index format.
"""

import re
import threading
from functools import lru_cache

from Stemmer import Stemmer

from smolmix.runtime.lexicon import Lexicon
from smolmix.tagging.words import Word
from smolmix.text.languages import ENGLISH, ENGLISH_STOP_WORDS, LANGUAGES, SCRIPTED, language_of_script, split_ending
from smolmix.text.spelling import skeleton, sound_key, strip_accents
from smolmix.text.tags import MIXED
from smolmix.text.tokens import HANDLE, MARK, NUMBER, WORD, Token, tokenize
from smolmix.transliteration.model import SHIPPED, load_script

_SIGNS = re.compile(r"^\D+|,|[^\w]+$")
_LONGEST_TERM = 120
_SHORTEST_SKELETON = 4
_RULES = Lexicon()
_STEMMER, _STEMMER_LOCK = Stemmer("english"), threading.Lock()


@lru_cache(maxsize=1 << 15)
def terms_of(word: str, language: str, asking: bool = False) -> tuple[str, ...]:
    """The terms of a word as it stands in a document or, with `asking`, in a query.

    An English word has its stem, a native one its sound after `~`, and a number, code or link itself after `=`.

    >>> terms_of("boxes", "en"), terms_of("किताब", "hi"), terms_of("OD-88231X", "other")
    (('box',), ('~kitab',), ('=od-88231x',))
    """
    terms = (term for token in tokenize(word) for term in _token_terms(token, language, asking))
    return tuple(dict.fromkeys(term[:_LONGEST_TERM] for term in terms))


def is_stop_word(word: Word) -> bool:
    if word.language in LANGUAGES:
        return sound_key(_RULES.fold(word.text)) in _STOP_SOUNDS[word.language]
    return word.text.lower().replace("’", "'") in ENGLISH_STOP_WORDS


def english_words(text: str) -> list[Word]:
    """The words of a translation. Its protected spans are the source's too, so they are left out."""
    return [Word(t.text, t.start, t.end, ENGLISH, 1.0) for t in tokenize(text) if t.kind == WORD]


def _token_terms(token: Token, language: str, asking: bool) -> list[str]:
    if token.kind == MARK:
        return []
    if token.kind != WORD:
        exact = "".join(token.verbatim.lower().split())
        if token.kind in (NUMBER, HANDLE):  # An amount is asked for without its sign, and a tag as a word.
            exact = _SIGNS.sub("", exact) if token.kind == NUMBER else exact[1:]
        return [f"={exact}", *([_stem(exact)] if token.kind == HANDLE else [])]

    latin = strip_accents(_RULES.fold(token.text))
    sound, native_script = sound_key(latin), bool(language_of_script(token.text[0]))
    if native_script:
        terms = [f"~{sound}"]
    elif language == MIXED:
        terms = [_stem(split_ending(latin)[0]), f"~{sound}"]
    elif language == ENGLISH:
        terms = [_stem(latin)]
    else:
        terms = [f"~{sound}", *(f"~{usual}" for usual in _usual_sound(latin, language))]
    # A word must find itself even where the tagger took it for different languages.
    if not native_script and (asking or language not in LANGUAGES):
        terms += [_stem(latin), f"~{sound}"][: 1 + asking]
    # A loan or a name keeps little but its consonants in another script. `<` marks native script, `>` Latin.
    if len(consonants := skeleton(sound)) >= _SHORTEST_SKELETON:
        terms.append("><"[native_script != asking] + consonants)
    return terms


def _usual_sound(latin: str, language: str) -> list[str]:
    """The sound of the native word that people most often mean by this spelling, if they are known to use it."""
    if language not in SCRIPTED or not (meant := load_script(SHIPPED, language).tables.attested.get(latin)):
        return []
    return [sound_key(_RULES.fold(max(meant, key=meant.__getitem__)))]


def _stem(word: str) -> str:
    with _STEMMER_LOCK:
        return _STEMMER.stemWord(word)


_STOP_SOUNDS = {code: {sound_key(word) for word in row.stop_words.split()} for code, row in LANGUAGES.items()}
