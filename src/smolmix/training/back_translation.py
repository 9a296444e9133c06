"""New pairs from English text, by a model that writes mixed text."""

from pathlib import Path

from smolmix.files.jobs import writing
from smolmix.runtime.network import Network
from smolmix.runtime.reading import LONGEST
from smolmix.text.tags import MIXED
from smolmix.text.tokens import join
from smolmix.training.data.corpora import Corpus, ParallelCorpus, read_text
from smolmix.training.data.reversal import asking_for
from smolmix.translation.engine import SmolEngine
from smolmix.translation.tasks import Task


def back_translate(model: Path, english: Corpus, path: Path) -> ParallelCorpus:
    """Write the pairs to `path`, unless an earlier run has. Those that come out faulty are left out."""
    if not path.exists():
        sentences = [example.tokens for example in read_text(english) if len(example.source) <= LONGEST]
        tasks = [Task.untagged(asking_for(english.language, sentence)) for sentence in sentences]
        results = SmolEngine(Network(model), is_tagger=False).translate(tasks, MIXED, beam=1)
        with writing(path) as partial, partial.open("w", encoding="utf-8") as file:
            for sentence, (best, *_) in zip(sentences, results, strict=True):
                if not any(best.faults):
                    print(best.text, join(sentence), sep="\t", file=file)
    return ParallelCorpus(path, english.language, english.weight, mixed=True)
