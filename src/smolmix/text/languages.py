"""Everything that differs by language, in one table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Script:
    """An Indic script, and how people write it in Latin letters."""

    block: int
    """The first code point of its Unicode block."""
    rewrites: tuple[tuple[str, str], ...]
    """Patterns and replacements, applied in order to the sounds that `romanize` reads from a word.
    In a pattern, `{V}` is any vowel and `{C}` any consonant."""
    alternates: tuple[tuple[str, str], ...] = ()
    """Letters, each with another letter as which some people hear it, and so type it."""
    full_stop: str = "।"


@dataclass(frozen=True)
class Language:
    name: str
    flores: str
    """Its code in FLORES and NLLB."""
    script: Script | None = None
    endings: dict[str, str] = field(default_factory=dict)
    """Endings of native nouns, each with the form that it takes on an English word."""
    variants: tuple[str, ...] = ()
    """Groups of letters that people type for one sound, separated by spaces."""
    stop_words: str = ""
    """Words of grammar, which say nothing of a text's topic. One spelling stands for all that sound alike."""


# Reverse matching drops the last of two candidates first: samajhna, not samjhana.
_SILENT_INNER_VOWEL = ("(?r)({V}[M~]?{C})ə(?={C}{V})", r"\1")

_DEVANAGARI = Script(
    0x0900,
    (
        (r"j\.", "z"), (r"P\.", "f"), (r"\.", ""), ("jñ", "gy"), ("cC", "ĉC"),
        ("(?<={V}.*)(?<!{C}[yrv])ə$", ""),
        _SILENT_INNER_VOWEL,
        ("^A", "aa"),
        ("(?<=^{C}+)A(?=[M~]?{C}$|[M~]$)", "aa"),
        ("(?<=^{C}+)I(?={C}$)", "ee"),
        ("(?<=^{C}+)U(?={C}$|[M~]$)", "oo"),
        ("(?<=[əaAi])E", "yE"), ("E[M~]$", "ein"),
        ("v(?=[AO])", "w"), ("M(?=[pPbB])", "m"), ("~", "n"), ("(?<!ĉ)C", "Ch"),
    ),
    alternates=(("ड़", "र"), ("ढ़", "र्ह"), ("ज़", "ज"), ("फ़", "फ"), ("श", "स")),
)  # fmt: skip

_BENGALI = Script(
    0x0980,
    (
        (r"[ḍḌ]\.", "r"), (r"y\.", "ẏ"), (r"\.", ""), ("~", ""), ("^ay", ""),
        ("^kṣ", "K"), ("kṣ", "kK"), ("^jñ", "g"), ("jñ", "gg"), ("c[cC]", "ĉC"),
        ("(?<=^{C})y[Aə]", "e"), ("(?<=^[sSdj])b", ""),
        ("(?<={V})([ntdlsS])[yb]", r"\1\1"), ("(?<={C})(?<!r)y", ""), ("y", "j"),
        ("(?<=^{C}*(?:{V}{C}ə[bl]|i[bl]|[əE]t))ə$", "o"),
        ("(?<={V}.*)(?<!{C}{C}|h|M{C})ə$", ""),
        _SILENT_INNER_VOWEL,
        ("(?<={V}|^)Oẏ(?=A)", "w"), ("ẏ", "y"), ("M|ṅ(?![kKgG])", "ng"),
        ("[əa]", "o"), ("Y", "oi"), ("W", "ou"), ("P", "f"),
    ),
    alternates=(("ড়", "ড"), ("ছ", "স"), ("শ", "স"), ("স", "শ")),
)  # fmt: skip

_TAMIL = Script(
    0x0B80,
    (
        ("(?<={V}.*[əiuY])[kctp]$", ""),  # Formal writing doubles the next word's first sound.
        ("Hp", "f"), ("ṟṟ", "ṭr"), ("nṟ", "ndr"), ("ṟc", "ṟC"), ("ñc", "nj"), ("cc", "C"), ("ṭc", "ṭC"),
        ("c", "s"), ("tt", "T"),
        ("(?<={V}|[ṅnyrlḻ])k(?={V})", "g"), ("(?<={V}|n)ṭ(?={V})", "d"),
        ("(?<={V}|[nyrḻ])t(?={V})", "D"), ("(?<={V}|[mn])p(?={V})", "b"), ("t", "T"),
        ("A(?!$)", "aa"), ("I", "ee"), ("U", "oo"),
    ),
    alternates=(("ழ", "ல"),),
    full_stop=".",
)  # fmt: skip

LANGUAGES = {
    "hi": Language(
        "Hindi",
        "hin_Deva",
        _DEVANAGARI,
        endings={"on": "on"},
        variants=("aa a", "ee i", "oo u", "w v", "z j", "ph f", "ai e", "ei e", "au o", "chh ch", "sh s",
                  "q k", "ye e", "yi i", "ah eh", "th t", "dh d", "iy y"),
        stop_words=(
            "hai hain h tha thi the ho hua hui hue gaya gayi gaye raha rahi rahe ka ki ke ko se me mein main par "
            "pe ne nahi nahin nhi na kya kyun kab kaise ye yeh wo vah is us aur lekin bhi to hi ab abhi tak mera "
            "meri mere mujhe maine aap kar karo karna kiya do diya ek koi"
        ),
    ),
    "es": Language(
        "Spanish",
        "spa_Latn",
        endings={end: end for end in ("ear", "eando", "eado", "eada", "eé", "eó", "ié", "ió", "earon")},
        variants=("qu k", "v b", "ll y", "z s", "ci si", "ce se", "ha a", "ado ao", "ge je", "por x"),
        stop_words=(
            "el la los las un una de del a al en con por para y o pero que no si se me mi mis te tu su lo le es "
            "está fue ha he han hay ya como cuando donde todavía muy más este esta yo"
        ),
    ),
    "ta": Language(
        "Tamil",
        "tam_Taml",
        _TAMIL,
        endings={"ilirundhu": "larundhu", "galukku": "ku", "ukku": "uku", "kku": "ku", "galil": "la",
                 "il": "la", "udan": "oda", "in": "oda", "aaga": "ah", "aana": "ana", "galai": "ah",
                 "ai": "a", "um": "um", "le": "le", "laam": "lam"},
        variants=("aa a", "ee i", "oo u", "dh th d", "th t", "zh l", "g k", "b p", "ch s", "tt t", "kk k",
                  "pp p", "nn n", "ll l", "ai a", "ae e", "ey e", "en an", "nga ga", "ah a", "du tu"),
        stop_words=(
            "naan en enakku ennoda neenga unga oru indha andha idhu adhu la ku ah dhaan illa illai iruku irukku "
            "irukkiradhu aagala aagavillai aachu innum enna eppo eppadi yen aana panna pannunga panni pannen "
            "romba"
        ),
    ),
    "bn": Language(
        "Bengali",
        "ben_Beng",
        _BENGALI,
        endings={end: end for end in ("gulo", "gula", "tar", "der", "ta", "ti", "te", "ke", "er", "e")},
        variants=("o a", "o u", "e a", "ch s c", "cch cc ss", "chh ch", "bh v", "sh s", "j z", "f ph",
                  "oy oi", "ay ai", "ye e", "iye ia", "kh k", "th t", "dh d", "w o"),
        stop_words=(
            "ami amar amake apni apnar ei oi eta ekta ta ti te e er ke theke na ni nai nei ki keno kobe kivabe ar "
            "o kintu ekhon ekhono hoy hoyni hocche hoyeche hobe ache kore korte korun geche"
        ),
    ),
}  # fmt: skip

ENGLISH = "en"
NAMES = {ENGLISH: "English"} | {code: language.name for code, language in LANGUAGES.items()}
ENGLISH_STOP_WORDS = frozenset(
    "a about after again all also already am an and any are as at be because been before being but by can can't "
    "could did didn't do does doesn't don't even for from get got had has hasn't have haven't he her here him his "
    "how i i'm i've if in into is isn't it it's its just me my no not now of on or our please she should so still "
    "than that the their them then there these they this to too us very was wasn't we were what when where which "
    "who why will with won't would yet you your".split()
)
SCRIPTED = {code: language.script for code, language in LANGUAGES.items() if language.script}
"""The languages that have a script of their own."""


def language_of_script(letter: str) -> str | None:
    """The language that is written in this letter's script, unless the script is Latin or unknown.

    >>> language_of_script("க"), language_of_script("k")
    ('ta', None)
    """
    return _BY_BLOCK.get(ord(letter) & ~0x7F)


def is_ending(letters: str, native_word: str) -> bool:
    """Whether Latin letters spell an ending in the word's language, perhaps after a doubled consonant."""
    code = language_of_script(native_word[0])
    endings = LANGUAGES[code].endings if code else {}
    return any(each in endings or each in endings.values() for each in (letters, letters[1:]))


def split_ending(word: str) -> tuple[str, str]:
    """An English word with a native ending, as the two.

    >>> split_ending("refundku")
    ('refund', 'ku')
    """
    endings = (end for language in LANGUAGES.values() for end in language.endings.values())
    cut = len(word) - max((len(end) for end in endings if word[3:].lower().endswith(end)), default=0)
    return word[:cut], word[cut:]


_BY_BLOCK = {script.block: code for code, script in SCRIPTED.items()}
