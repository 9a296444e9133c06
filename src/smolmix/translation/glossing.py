"""Rare words put into the target language before the model reads them, so that it has only to fit them in."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from smolmix.runtime.glosses import Glosses
from smolmix.runtime.vocabulary import Vocabulary
from smolmix.text.languages import ENGLISH, LANGUAGES, SCRIPTED, language_of_script, split_ending
from smolmix.text.spelling import strip_accents
from smolmix.text.tags import MIXED, NAME
from smolmix.text.tokens import CODE, WORD, Token, in_place_of, is_shouted
from smolmix.translation.tasks import Task
from smolmix.transliteration.model import LONGEST_WORD, SHIPPED, load_script

_LONGEST_ACRONYM = 4
_INFLECTIONS = (("ies", "y"), ("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", "e"), ("ing", ""), ("ly", ""))


def with_glosses(tasks: Sequence[Task], vocabulary: Vocabulary) -> list[Task]:
    glosses, target = vocabulary.glosses, vocabulary.lexicon.target
    if not glosses:
        return list(tasks)
    if target == ENGLISH:
        return [_replaced(task, list(_into_english(task, glosses))) for task in tasks]
    words = {token.text for task in tasks for token in task.passage.tokens if token.kind == WORD}
    found = _out_of_english(words, glosses, target)
    return [_replaced(task, [found.get(token.text) for token in task.passage.tokens]) for task in tasks]


def _replaced(task: Task, glosses: Sequence[str | None]) -> Task:
    """A name that is its own gloss is to stay exactly as it is."""
    if not any(glosses):
        return task
    tagged: list[tuple[Token, str | None]] = []
    for token, tag, gloss in zip(task.passage.tokens, task.tags, glosses, strict=True):
        if not gloss:
            tagged.append((token, tag))
        elif gloss == token.text and not gloss.islower():
            tagged.append((replace(token, kind=CODE), None))
        else:
            tagged += [(part, None) for part in in_place_of(token, gloss)]
    return task.with_tokens(tagged)


def _into_english(task: Task, glosses: Glosses) -> Iterator[str | None]:
    own, tokens = task.language, task.passage.tokens
    shouted = is_shouted(tokens)
    for index, (token, tag) in enumerate(zip(tokens, task.tags, strict=True)):
        word, script = token.text, language_of_script(token.text[0])
        language = script or (tag if tag in LANGUAGES else own)
        gloss = glosses.look_up(word, language) if token.kind == WORD else ""
        if tag == MIXED and (ending := split_ending(word)[1]) and glosses.look_up(word[: -len(ending)], ENGLISH) == "":
            yield f"{word[: -len(ending)]} {ending}"  # The model has seen far more endings apart than joined.
        elif gloss == "" or (word.isupper() and not shouted and len(word) <= _LONGEST_ACRONYM):
            yield None
        elif tag == NAME or (index and word.istitle()):
            # Many names are also words, and whoever romanized a name has chosen its spelling.
            own_script = script or language not in SCRIPTED
            yield gloss if own_script and gloss and gloss[0].isupper() and strip_accents(word) != gloss else None
        elif gloss and (script or tag in LANGUAGES):
            yield gloss
        else:
            yield None if script else glosses.in_full(word.lower(), language)


def _out_of_english(words: set[str], glosses: Glosses, target: str) -> dict[str, str]:
    """The target's word, or else the English one in the target's script, as names and loans are written."""
    found, to_spell = {}, {}
    for word in words:
        stem, mark, clitic = word.replace("’", "'").partition("'")
        if not (stem.isupper() or stem[1:] == stem[1:].lower()):  # Such as iPad.
            found[word] = word
            continue
        if glosses.look_up(word.replace("’", "'"), ENGLISH) == "" or language_of_script(word[0]):
            continue
        gloss, letters = glosses.look_up(stem, ENGLISH), strip_accents(stem).lower()
        if gloss is None and stem.islower():
            bases = (stem.removesuffix(end) + base for end, base in _INFLECTIONS if stem.endswith(end))
            gloss = next((its for base in bases if (its := glosses.look_up(base, ENGLISH)) is not None), None)
        if gloss:
            found[word] = gloss + mark + clitic
        elif gloss is None and stem[1:].islower() and letters.isascii() and len(letters) <= LONGEST_WORD:
            to_spell[word] = letters, mark + clitic
        elif gloss is None:  # Such as NEFT.
            found[word] = word
    if to_spell and target in SCRIPTED:
        spellings = load_script(SHIPPED, target).candidates({letters for letters, _ in to_spell.values()})
        found |= {word: next(iter(spellings[letters]), letters) + end for word, (letters, end) in to_spell.items()}
    return found
