"""Names, which must come through as they are though many are also words: Blanca, Kamal, Suraj Nagar."""

from itertools import groupby

from smolmix.runtime.glosses import Glosses
from smolmix.text.languages import ENGLISH
from smolmix.text.spelling import strip_accents
from smolmix.text.tags import NAME
from smolmix.text.tokens import CODE, WORD, Token, join
from smolmix.translation.tasks import Task

_LONGEST = 4


def with_names_held(task: Task, translation: str, glosses: Glosses) -> Task | None:
    """The task with each name that the translation lacks as a protected span, if it lacks any."""
    tokens, tags = task.passage.tokens, task.tags
    capital = [token.kind == WORD and token.text.istitle() and len(token.text) > 2 for token in tokens]
    if not any(capital[1:]) and not (capital[0] and tags[0] == NAME):
        return None
    # Capitals say nothing in a headline, or in a first word.
    telling = any(token.text.islower() for token in tokens)
    capital = [its and (tags[index] == NAME or (telling and index > 0)) for index, its in enumerate(capital)]
    tagged: list[tuple[Token, str | None]] = []
    held = False
    for is_capital, group in groupby(range(len(tokens)), capital.__getitem__):
        run = [(tokens[index], tags[index]) for index in group]
        name = join(token for token, _ in run)
        if is_capital and _is_name(run, task.language, glosses) and name.lower() not in translation.lower():
            run, held = [(Token(name, CODE, run[0][0].glued, run[0][0].start), None)], True
        tagged += run
    return task.with_tokens(tagged) if held else None


def _is_name(run: list[tuple[Token, str | None]], language: str, glosses: Glosses) -> bool:
    """Not if English has a name of its own for it, as for Londres."""
    english = ((token.text, glosses.meaning(token.text, language)) for token, tag in run if tag != ENGLISH)
    return (
        len(run) <= _LONGEST
        and any(tag == NAME for _, tag in run)
        and not any(its.istitle() and strip_accents(its) != strip_accents(word) for word, its in english)
    )
