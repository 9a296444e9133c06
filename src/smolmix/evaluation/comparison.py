"""Systems side by side on test sets, overall and by the number of switches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from sacrebleu.metrics.base import Metric

from smolmix.errors import InputError
from smolmix.evaluation.metrics import NO_WORDNET, Significance, has_wordnet, meteor, paired_bootstrap, surface_metrics
from smolmix.evaluation.sets import Gold, TestSet, by_switch_count
from smolmix.evaluation.switching import Detection, count_words, detect_switches
from smolmix.evaluation.systems import System
from smolmix.tagging.tagger import Tagger
from smolmix.tagging.words import Word

Scores = dict[str, float | None]
"""By metric. The three about words are percentages: see `count_words`."""


@dataclass(frozen=True)
class Result:
    """One system on one set."""

    bands: dict[str, Scores]
    significance: dict[str, Significance]


@dataclass(frozen=True)
class SetResults:
    name: str
    sentences: dict[str, int]
    """In each band."""
    signatures: dict[str, str]
    systems: dict[str, Result]


@dataclass(frozen=True)
class Evaluation:
    sets: list[SetResults]
    digests: dict[str, str]
    """Of the systems that are models."""
    detection: dict[str, dict[str, Detection]]
    """By band, for each model that tags words itself, if there are gold tags."""
    notes: list[str]


def evaluate(
    sets: Sequence[TestSet], systems: Sequence[System], *, gold: Gold | None = None, cased: bool = False
) -> Evaluation:
    """Score the systems, and copying the input after them. Significance is against the first."""
    systems = [*systems, System.copying(sets)]
    if len({system.name for system in systems}) < len(systems):
        raise InputError("Each system can be given only once")
    models = {system.name: system.model for system in systems if system.model}
    return Evaluation(
        [_compare(each, {s.name: s.outputs[number] for s in systems}, cased) for number, each in enumerate(sets)],
        {name: manifest.digest for name, (_, manifest) in models.items()},
        {name: detect_switches(Tagger(path), gold) for name, (path, its) in models.items() if gold and its.tags},
        list(_notes(sets, gold)),
    )


def _compare(test: TestSet, outputs: dict[str, list[str]], cased: bool) -> SetResults:
    metrics, bands = surface_metrics(test.target, cased), by_switch_count(test.words)
    signatures, significance = paired_bootstrap(list(outputs.values()), test.references, metrics)
    tagger = Tagger()
    wanted = _words(tagger, test.references)
    results = {
        name: Result(_score(test, texts, _counts(test, _words(tagger, texts), wanted), bands, metrics), its)
        for (name, texts), its in zip(outputs.items(), significance, strict=True)
    }
    return SetResults(test.name, {band: len(indices) for band, indices in bands.items()}, signatures, results)


def _words(tagger: Tagger, texts: list[str]) -> list[list[Word]]:
    return [tagged.words for tagged in tagger.tag(texts)]


def _counts(test: TestSet, said: list[list[Word]], wanted: list[list[Word]]) -> list[Counter[str]]:
    return [count_words(*sentence, test.target) for sentence in zip(test.words, said, wanted, strict=True)]


def _score(
    test: TestSet,
    outputs: list[str],
    counts: list[Counter[str]],
    bands: dict[str, list[int]],
    metrics: dict[str, Metric],
) -> dict[str, Scores]:
    meteors = list(map(meteor, outputs, test.references))

    def scores(indices: list[int]) -> Scores:
        texts, references = ([side[index] for index in indices] for side in (outputs, test.references))
        total = sum((counts[index] for index in indices), Counter[str]())
        return {name: metric.corpus_score(texts, [references]).score for name, metric in metrics.items()} | {
            "METEOR": fmean(meteors[index] or 0 for index in indices) if has_wordnet() else None,
            "Right at switches": 100 * total["right"] / total["at_switch"] if total["at_switch"] else None,
            "Untranslated": 100 * total["untranslated"] / (total["words"] or 1),
            "Wrong language": 100 * total["wrong_language"] / (total["words"] or 1),
        }

    return {band: scores(indices) for band, indices in bands.items()}


def _notes(sets: Sequence[TestSet], gold: Gold | None) -> Iterator[str]:
    for each in sets:
        if untagged := len(each.sources) - each.gold:
            yield f"{each.name}: {untagged} sources have no gold tags, so their switch counts are our tagger's."
    if not gold:
        yield "Code-Switch Accuracy is left out, as it needs gold tags."
    if not has_wordnet():
        yield NO_WORDNET
