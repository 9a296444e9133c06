"""What a system does about code-switching: whether it finds the switches, and how it treats the words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from smolmix.evaluation.sets import Gold, by_switch_count, switches_in
from smolmix.tagging.tagger import Tagger
from smolmix.tagging.words import Word
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import MIXED, NAME, OTHER


@dataclass(frozen=True)
class Detection:
    """In percent."""

    accuracy: float
    """Code-Switch Accuracy: the share of the gold switch points that the model predicts."""
    precision: float
    f1: float


def detect_switches(tagger: Tagger, gold: Gold) -> dict[str, Detection]:
    """For all the sentences and for each band. A word is known by where it starts."""
    found, wanted = (
        [{words[index].start for index in switches_in(words)} for words in sentences]
        for sentences in ([tagged.words for tagged in tagger.tag(list(gold))], gold.values())
    )
    detections = {}
    for band, indices in by_switch_count(gold.values()).items():
        right = 100 * sum(len(found[index] & wanted[index]) for index in indices)
        predicted, real = (sum(len(side[index]) for index in indices) for side in (found, wanted))
        detections[band] = Detection(right / (real or 1), right / (predicted or 1), 2 * right / (real + predicted or 1))
    return detections


def count_words(source: Sequence[Word], output: Sequence[Word], reference: Sequence[Word], target: str) -> Counter[str]:
    """One sentence's counts.

    Of the words `at_switch`, on either side of one, those are `right` that the output keeps if the reference does,
    and changes if it doesn't. Of the output's `words` that the reference lacks and that are not in the target
    language, those from the source are `untranslated`, and the others in the `wrong_language`.
    """
    said, wanted = ({word.text.lower() for word in side} for side in (output, reference))
    spoken = [word for word in source if word.language not in (NAME, OTHER)]
    beside = [spoken[at].text.lower() for at in {at for index in switches_in(spoken) for at in (index - 1, index)}]
    foreign = {*LANGUAGES, ENGLISH, MIXED} - {target}
    given = {word.text.lower(): word.language for word in source}
    stray = [
        text in given
        for word in output
        if (text := word.text.lower()) not in wanted and given.get(text, word.language) in foreign
    ]
    return Counter(
        at_switch=len(beside),
        right=sum((word in said) == (word in wanted) for word in beside),
        words=sum(word.language != OTHER for word in output),
        untranslated=stray.count(True),
        wrong_language=stray.count(False),
    )
