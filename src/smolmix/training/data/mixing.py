"""Synthetic code-mixing: new pairs from old ones, by way of their word links."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script
from smolmix.text.sentences import is_stop
from smolmix.text.tags import MIXED, NAME, OTHER
from smolmix.text.tokens import CODE, HANDLE, LINK, MARK, SYMBOL, WORD, Token, in_place_of
from smolmix.training.data.english import EnglishWords
from smolmix.training.data.examples import Example, Word
from smolmix.training.data.spellings import by_rule

_JOINTS = frozenset(", . ? ! and but because so if when that".split())


class Mixer:
    def __init__(self, english: EnglishWords, random: Random) -> None:
        self._english = english
        self._nouns = sorted(filter(str.isalpha, english.nouns))
        self._names = sorted(english.names)
        self._random = random

    def swap_words(self, example: Example) -> Example:
        """Say some of the nouns and adjectives in English, keeping their native endings."""
        rate = self._random.uniform(0.2, 0.9)
        source = []
        for word in example.source:
            english = example.target[word.link].text if example.target and word.link is not None else ""
            if word.tag != example.language or english not in self._english.nouns or self._random.random() > rate:
                source.append(word)
                continue
            ending = _ending(word.token.text, example.language)
            if ending and self._random.random() < 0.4:
                source.append(replace(word, token=Token(english + ending), tag=MIXED))
            else:
                source.append(replace(word, token=Token(english), tag=ENGLISH))
                source += [Word(Token(ending), example.language)] * bool(ending)
        return replace(example, source=source)

    def swap_clause(self, example: Example) -> Example:
        """Say in English everything before, or after, a joint that no link crosses."""
        source, target = example.source, example.target or []
        links = [(index, word.link) for index, word in enumerate(source) if word.link is not None]
        joints = [
            (index + (past := target[link].kind == MARK), link + past)
            for index, link in links
            if target[link].text in _JOINTS
            and 1 < index < len(source) - 2
            and all((other < index) == (its < link) for other, its in links)
        ]
        if not joints:
            return example
        index, link = self._random.choice(joints)
        english = self.as_english(example).source
        halves = (english[:link], source[index:]) if self._random.random() < 0.5 else (source[:index], english[link:])
        mixed = replace(example, source=halves[0] + halves[1])
        return mixed if _spans(mixed.tokens) == _spans(target) else example

    def as_english(self, example: Example) -> Example:
        """The translation as its own source: English must come through as it is."""
        source = [Word(token, self._english_tag(token), link) for link, token in enumerate(example.target or ())]
        return replace(example, source=source)

    def substitute(self, example: Example, other: Example) -> Example:
        """Change a copied noun or name on both sides, so that the model copies it and doesn't recall it.

        Many names are common words too, so a name may become a native word of `other`, capitalised.
        """
        target = list(example.target or ())
        copied = [
            (index, word.link)
            for index, word in enumerate(example.source)
            if word.link is not None
            and word.token.text.lower() == target[word.link].text.lower()
            and (word.tag == NAME or (word.tag == ENGLISH and target[word.link].text in self._english.nouns))
        ]
        if not copied or not self._names:
            return example
        index, link = self._random.choice([c for c in copied if example.source[c[0]].tag == NAME] or copied)
        common = [by_rule(w.token.text) for w in other.source if w.tag == other.language and len(w.token.text) > 3]
        source = list(example.source)
        word = source[index]
        if self._random.random() < 0.15:  # A glossary's terms reach the model as codes.
            new = Token("<span>", CODE if word.tag == ENGLISH else self._random.choice((HANDLE, CODE, LINK)))
        elif word.tag == ENGLISH:
            new = Token(self._random.choice(self._nouns))
        else:
            names = common if common and word.token.text.istitle() and self._random.random() < 0.6 else self._names
            new = Token(self._random.choice(names).capitalize())
        source[index] = replace(
            word, token=replace(new, glued=word.token.glued), tag=OTHER if new.protected else word.tag
        )
        target[link] = replace(new, glued=target[link].glued)
        return replace(example, source=source, target=target)

    def gloss(self, example: Example, look_up: Callable[[str, str], str | None]) -> Example:
        """Rare words as translating would give them to the model.

        It spells an English word that has no gloss in the target's script, for which the linked word stands in.
        """
        source = []
        for word in example.source:
            gloss = None
            if word.token.kind == WORD and (word.tag == example.language or not word.token.text.isascii()):
                gloss = look_up(word.token.text, example.language)
                if gloss is None and example.language == ENGLISH and example.target and word.link is not None:
                    linked = example.target[word.link]
                    gloss = linked.text if linked.kind == WORD else None
            if gloss:
                first, *rest = in_place_of(word.token, gloss)
                source += [Word(first, pause=word.pause), *map(Word, rest)]
            else:
                source.append(word)
        return replace(example, source=source)

    def lend(self, example: Example, other: Example) -> Example:
        """In a pair out of English, give a noun or a name in the target's words: its own, or one from `other`."""
        source, target = list(example.source), list(example.target or ())
        nouns = [
            (index, word.link)
            for index, word in enumerate(source)
            if word.link is not None
            and target[word.link].kind == WORD
            and (word.token.text in self._english.nouns or word.token.text.lower() in self._english.names)
        ]
        if not nouns:
            return example
        index, link = self._random.choice(nouns)
        if not _ending(target[link].text, language_of_script(target[link].text[0])) and self._random.random() < 0.6:
            longest = max((token for token in other.target or () if token.kind == WORD), key=lambda t: len(t.text))
            new = Token("<span>", CODE) if self._random.random() < 0.25 else longest
            target[link] = replace(new, glued=target[link].glued)
        source[index] = Word(replace(target[link], glued=source[index].token.glued))
        return replace(example, source=source, target=target)

    def join(self, first: Example, second: Example) -> Example:
        """Two sentences as one input, as in a message without punctuation, at times with a span between."""
        before, after = first.target or [], second.target or []
        if not is_stop(before[-1]):
            before = [*before, Token(".", MARK, glued=True)]
        between = [Token("<span>", self._random.choice((SYMBOL, LINK)))] * (self._random.random() < 0.1)
        later = [
            replace(word, link=None if word.link is None else word.link + len(before + between), pause=index == 0)
            for index, word in enumerate(second.source)
        ]
        source = first.source + [Word(span, OTHER) for span in between] + later
        return Example(second.language, source, before + between + after, first.cased and second.cased)

    def _english_tag(self, token: Token) -> str:
        return OTHER if token.kind != WORD else NAME if token.text.lower() in self._english.names else ENGLISH


def _ending(word: str, language: str | None) -> str:
    typed = by_rule(word)
    endings = LANGUAGES[language].endings.items() if language else ()
    return next((kept for end, kept in endings if typed.endswith(end) and len(typed) > len(end) + 3), "")


def _spans(tokens: list[Token]) -> list[str]:
    return sorted(token.verbatim for token in tokens if token.protected)
