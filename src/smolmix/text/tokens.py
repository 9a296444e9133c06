"""Text as words, punctuation marks, and the spans that must come through translation untouched."""

import unicodedata
from collections.abc import Iterable

import regex
from msgspec import Struct

from smolmix.text.languages import SCRIPTED

WORD, MARK = "word", "mark"
NUMBER, CODE, LINK, HANDLE, FOREIGN, SYMBOL = "number", "code", "link", "handle", "foreign", "symbol"

_SCRIPTS = [rf"[[\u{s.block:04x}-\u{s.block + 0x7F:04x}]&&[\pL\pM]]" for s in SCRIPTED.values()]
_NATIVE_WORD = "|".join(rf"{letter}(?:{letter}|[\u200c\u200d])*" for letter in _SCRIPTS)
_LATIN = r"[[\p{Latin}&&\pL]\U0001d400-\U0001d6a3]"
_LATIN_RUN = rf"{_LATIN}[{_LATIN}\u0300-\u036f\u00ad]*"
_DOMAINS = "com|org|net|gov|edu|info|biz|io|co|ai|app|dev|xyz|ly|tv|in|bd|lk|es|mx|uk"
_EXTENSIONS = "pdf|jpe?g|png|docx?|xlsx?|csv|txt|zip|apk|exe|json|html?"
_URL_TAIL = r"""(?:[^\s<>"“”()]|\([^\s<>"()]*\))*(?<![.,;:!?'’…।])"""

# Repeats that may fail late are bounded, so that no input takes more than linear time.
_TOKEN = regex.compile(
    rf"""
      (?P<number>(?i:rs|tk|inr|bdt|usd)\.?[ ]?\d++(?:[.,]\d+)*+(?:/-|[Kk]\b)?(?![A-Z_-]))
    | (?P<word>[A-Za-z]{{1,40}}+(?=[ ]|[,.?!][ ]))  # A short cut for most words.
    | (?P<link>
        (?i:https?://|ftp://|www\.){_URL_TAIL}
      | [A-Za-z0-9][\w.+%-]{{0,63}}+@[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*
      | (?:[A-Za-z0-9][A-Za-z0-9-]{{0,62}}+\.){{1,5}}
        (?:(?i:{_DOMAINS}|{_EXTENSIONS})(?:\.[a-z]{{2}})?\b|[a-z]{{2,6}}(?=/\w))
        (?:[/?](?=\w){_URL_TAIL})?
      )
    | (?P<handle>[@\#]\w+(?:[.-](?=[A-Za-z]*[\d_])\w+|(?<=\d)-\w+)*)
    | (?P<code>
        `[^`\n]{{1,200}}`
      | \*\d[\d*]{{0,30}}\#
      | [A-Za-z]{{41,}}
      | </?[A-Za-z][^<>\n]{{0,200}}> | \$?\{{\{{?[\w. ]{{1,40}}\}}\}}? | %[sd]\b  # Tags and the slots of templates.
      | (?:[A-Za-z]:\\|(?<!\S)~?/\w+/|(?a:\w{{1,40}}+[=\\]\w)){_URL_TAIL}  # Paths and assignments.
      | (?=[A-Za-z0-9/-]{{0,40}}(?:\d|[A-Za-z0-9]_+[A-Za-z0-9]))(?=[0-9_/-]{{0,40}}[A-Za-z])
        (?!\d+(?:-\d+)?-?(?![a-f]+\b)[a-z]{{2,}}\b)  # 2din is a number and a word.
        [A-Za-z0-9]+(?:(?:[/-]|_+)[A-Za-z0-9]+|\.\d[A-Za-z0-9]*)*
      )
    | (?P<number>
        (?:(?<!\S)[+−-])?\p{{Sc}}?(?:(?<!\S)\.)?\d+(?:[.,:/–-]\d+|(?<=\d{{3}}|\+\d\d?)[ ]\d{{3,}}\b)*
        (?:%|/-|\p{{Sc}}|(?<=[.,:]\d+)[A-Za-z]\b)?(?![\ufe0f\u20e3])
      )
    | (?P<word>{_LATIN_RUN}(?:['’]{_LATIN_RUN})*|{_NATIVE_WORD})
    | (?P<foreign>[\pL--\p{{Common}}](?:(?!{_LATIN}|{"|".join(_SCRIPTS)})[\pL\pM])*)
    | (?P<symbol>(?:[:;]['-]?(?:[()]+|[DPp]+\b)|<3+)(?!\w)|-{{3,}})
    | (?P<mark>[.!?…।॥]+|,+|--?|[;:'"()/&¿¡‘’“”«»–—](?!\pM))
    | (?P<symbol>(?![\s\p{{Cf}}])\X(?:(?=[\p{{So}}\p{{Extended_Pictographic}}*=_~+<>|^])\X)*)
    """,
    regex.VERBOSE | regex.V1,
)


class Token(Struct, frozen=True, gc=False):
    text: str
    kind: str = WORD
    glued: bool = False
    """Whether it follows the token before it with no space between."""
    start: int = 0
    stands_for: str = ""
    """For a word of a gloss, the word that was typed."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def protected(self) -> bool:
        """Whether the model sees only a placeholder in its place."""
        return self.kind not in (WORD, MARK)

    @property
    def verbatim(self) -> str:
        """A protected span as a translation shows it: unchanged, but for the digits of other scripts."""
        if self.kind != NUMBER or self.text.isascii():
            return self.text
        return "".join(str(unicodedata.decimal(character, character)) for character in self.text)


def tokenize(text: str) -> list[Token]:
    """Everything in a text but its spaces and invisible characters.

    >>> [(token.text, token.kind) for token in tokenize("OD-88231X aaya? 👍🏽")]
    [('OD-88231X', 'code'), ('aaya', 'word'), ('?', 'mark'), ('👍🏽', 'symbol')]
    """
    tokens = []
    previous_end = -1
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        tokens.append(Token(match[0], match.lastgroup or SYMBOL, start == previous_end, start))
        previous_end = end
    return tokens


def join(tokens: Iterable[Token]) -> str:
    """
    >>> join(tokenize("ok,  bhej do!"))
    'ok, bhej do!'
    """
    return "".join(token.text if token.glued else f" {token.text}" for token in tokens).removeprefix(" ")


def is_shouted(tokens: Iterable[Token]) -> bool:
    return all(token.text.isupper() for token in tokens if token.kind == WORD)


def in_place_of(token: Token, gloss: str) -> list[Token]:
    """The words of a gloss, to stand where a token stood."""
    words = enumerate(gloss.split())
    return [Token(word, WORD, token.glued and not index, token.start, token.text) for index, word in words]


def replace_spans(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """A text with each `[start:end]` replaced, and all that lies between as it was. They must be in order.

    >>> replace_spans("kal  aana", [(0, 3, "कल")])
    'कल  aana'
    """
    parts: list[str] = []
    done = 0
    for start, end, replacement in replacements:
        parts += text[done:start], replacement
        done = end
    return "".join((*parts, text[done:]))
