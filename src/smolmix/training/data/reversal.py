"""Pairs turned round, for a model that translates out of English."""

from collections.abc import Iterable

from msgspec.structs import replace

from smolmix.text.languages import ENGLISH, NAMES, SCRIPTED, language_of_script
from smolmix.text.sentences import is_stop
from smolmix.text.tags import MIXED, OTHER
from smolmix.text.tokens import MARK, WORD, Token
from smolmix.training.data.examples import Example, Word


def turned_round(examples: Iterable[Example], target: str) -> list[Example]:
    """The pairs whose source is in `target` but for names, with the sides exchanged. With `mixed`, all of them."""
    return [_turned(example, target) for example in examples if target == MIXED or _is_in(example, target)]


def asking_for(language: str, english: Iterable[Token]) -> list[Token]:
    """The input of a model that writes mixed text, which is told first in which language."""
    return [Token(NAMES[language]), Token(":", MARK, glued=True), *english]


def _is_in(example: Example, language: str) -> bool:
    script = language if language in SCRIPTED else None
    words = [token.text for token in example.tokens if token.kind == WORD]
    others = [word for word in words if language_of_script(word[0]) != script]
    brands = {token.text for token in example.target or () if not token.text.islower()}
    return example.language == language and 3 * len(others) <= len(words) and brands.issuperset(others)


def _turned(example: Example, target: str) -> Example:
    english = example.target or []
    tokens = asking_for(example.language, english) if target == MIXED else english
    links = {w.link + len(tokens) - len(english): index for index, w in enumerate(example.source) if w.link is not None}
    source = [Word(t, ENGLISH if t.kind == WORD else OTHER, links.get(index)) for index, t in enumerate(tokens)]
    return Example(ENGLISH, source, example.tokens if target == MIXED else _tidied(example.tokens, english, target))


def _tidied(tokens: list[Token], english: list[Token], language: str) -> list[Token]:
    """Sources are typed carelessly, but a target needs its closing mark, and no space before one."""
    tokens = [replace(token, glued=True) if is_stop(token) or token.text == "," else token for token in tokens]
    if is_stop(english[-1]) and tokens[-1].kind != MARK:
        tokens.append(english[-1])
    if tokens[-1].text == "." and language in SCRIPTED:
        tokens[-1] = Token(SCRIPTED[language].full_stop, MARK, glued=True)
    return tokens
