"""Translating passages with one of our own models, with a second try for those that come out faulty."""

from collections.abc import Sequence

from msgspec.structs import replace

from smolmix.runtime.network import Network
from smolmix.runtime.reading import Reading, halves, read
from smolmix.runtime.search import Hypothesis, search
from smolmix.text.tokens import WORD, Token, join
from smolmix.translation.confidence import confidence_of, signs_of
from smolmix.translation.faults import Faults, count_lost, too_short, without_loops, words_to_keep
from smolmix.translation.finishing import finish
from smolmix.translation.glossing import with_glosses
from smolmix.translation.names import with_names_held
from smolmix.translation.tasks import Candidate, Task

_SECOND_BEAM = 2


class SmolEngine:
    """`is_tagger` says that the tasks' readings are by this network."""

    def __init__(self, network: Network, is_tagger: bool) -> None:
        self.network = network
        self._is_tagger = is_tagger

    @property
    def targets(self) -> list[str]:
        return [self.network.manifest.target]

    def translate(self, tasks: Sequence[Task], target: str, beam: int) -> list[list[Candidate]]:
        glosses = self.network.vocabulary.glosses
        tasks = with_glosses(tasks, self.network.vocabulary)
        readings = self._read(tasks)
        results = self._candidates(tasks, readings, beam)

        held = {i: its for i, task in enumerate(tasks) if (its := with_names_held(task, results[i][0].text, glosses))}
        for (index, task), reading in zip(held.items(), self._read(list(held.values())), strict=True):
            tasks[index], readings[index] = task, reading
        again = [i for i, (best, *_) in enumerate(results) if i in held or (any(best.faults) and beam < _SECOND_BEAM)]
        retried = self._candidates([tasks[i] for i in again], [readings[i] for i in again], max(beam, _SECOND_BEAM))
        for index, candidates in zip(again, retried, strict=True):
            results[index] = candidates
        return [
            [self._in_halves(reading, target, beam)] if candidates[0].faults.short else candidates
            for reading, candidates in zip(readings, results, strict=True)
        ]

    def _read(self, tasks: Sequence[Task]) -> list[Reading]:
        own = [task.reading if self._is_tagger else None for task in tasks]
        unread = iter(read(self.network, [task.passage for task, its in zip(tasks, own, strict=True) if not its]))
        return [reading or next(unread) for reading in own]

    def _candidates(self, tasks: Sequence[Task], readings: Sequence[Reading], beam: int) -> list[list[Candidate]]:
        return [
            sorted((self._candidate(each, task, reading) for each in hypotheses), key=lambda each: each.faults)
            for task, reading, hypotheses in zip(tasks, readings, search(self.network, readings, beam), strict=True)
        ]

    def _candidate(self, hypothesis: Hypothesis, task: Task, reading: Reading) -> Candidate:
        source, vocabulary = task.passage.tokens, self.network.vocabulary
        decoded = vocabulary.decode(hypothesis.pieces, hypothesis.forms, reading.source)
        output = without_loops(decoded, source)
        finished = finish(output, source, vocabulary.lexicon)
        looped = len(output) < len(decoded) or not hypothesis.ended
        lost = count_lost(words_to_keep(source, task.tags), join(finished))
        lost += sum(piece not in hypothesis.pieces for piece in reading.source.spans)  # Finishing has put it last.
        faults = Faults(too_short(output, source, vocabulary.lexicon.target), looped, lost)
        signs = signs_of(hypothesis, reading.source, task, finished, faults)
        return Candidate(finished, confidence_of(signs, self.network.manifest.calibration), faults, signs)

    def _in_halves(self, reading: Reading, target: str, beam: int) -> Candidate:
        """A passage of which the model leaves much out, in two parts. What it can't translate stays as it was."""
        tokens = reading.passage.tokens
        if sum(token.kind == WORD for token in tokens) < 2:
            return Candidate([Token(token.verbatim, token.kind, token.glued) for token in tokens], 0.0)
        tasks = [Task(half, [None] * len(half.tokens)) for half in halves(reading)]
        (first, *_), (second, *_) = self.translate(tasks, target, beam)
        joined = [*first.tokens, replace(second.tokens[0], glued=False), *second.tokens[1:]]
        return Candidate(joined, min(first.confidence, second.confidence))
