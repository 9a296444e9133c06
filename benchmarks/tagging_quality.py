"""Word accuracy, switch-point F1 and calibration on the tagged corpora, and labels of whole texts beside lingua's."""

from bisect import bisect_right
from itertools import chain
from pathlib import Path

import click
import numpy as np
from lingua import Language, LanguageDetectorBuilder
from sets import data_option, name, rows, split_option, tagged_sentences

from smolmix import Tagger
from smolmix.cli.options import model_option, threads_option
from smolmix.runtime.network import Network
from smolmix.tagging.probabilities import COLUMN, read_and_tag
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import switch_points
from smolmix.training.data.corpora import Corpus, read_tagged

MODEL_LABELLED = {"hi": "sentimix", "ta": "dravidiancodemix"}


def word_scores(language: str, sentences: list, model: str | None, threads: int | None) -> list[float]:
    """Over the words whose gold tag is the corpus's language or English, each read at its first letter."""
    languages = (language, ENGLISH)
    texts = [" ".join(token for token, _ in sentence) for sentence in sentences]
    starts: list[list[int]] = [[] for _ in texts]
    predictions: list[list[np.ndarray]] = [[] for _ in texts]
    for reading, probabilities in chain.from_iterable(read_and_tag(Network.for_tagging(model, threads), texts)):
        starts[reading.passage.text] += [token.start for token in reading.passage.tokens]
        predictions[reading.passage.text] += list(probabilities)

    columns = [COLUMN[language] for language in languages]
    gold, probabilities, found, wanted = [], [], set(), set()
    for number, sentence in enumerate(sentences):
        offset, first = 0, len(gold)
        for token, tag in sentence:
            if tag in languages:
                letter = next((index for index, character in enumerate(token) if character.isalpha()), 0)
                gold.append(COLUMN[tag])
                probabilities.append(predictions[number][bisect_right(starts[number], offset + letter) - 1])
            offset += len(token) + 1
        wanted |= {(number, index) for index in switch_points(map(str, gold[first:]))}
        found |= {(number, index) for index in switch_points(str(p[columns].argmax()) for p in probabilities[first:])}

    every = np.array(probabilities)
    two = (every[:, columns] + 1e-30) / (every[:, columns] + 1e-30).sum(1, keepdims=True)
    right, confidence = np.array(columns)[two.argmax(1)] == gold, two.max(1)
    calibration = np.abs(np.bincount((confidence * 10).astype(int).clip(max=9), right - confidence)).sum() / len(gold)
    f1 = 2 * len(found & wanted) / (len(found) + len(wanted))
    return [right.mean(), (every.argmax(1) == gold).mean(), f1, calibration]


@click.command()
@data_option
@split_option
@model_option
@threads_option
def main(data: Path, split: str, model: str | None, threads: int | None) -> None:
    click.echo(
        "| Set | Accuracy, two tags | Accuracy, all tags | Switch F1 | Calibration error |\n|---|--:|--:|--:|--:|"
    )
    corpora = {name(path): tagged_sentences(path) for path in sorted(data.glob(f"tagged/*/*.{split}.conll.gz"))}
    for code, text in MODEL_LABELLED.items():
        corpus = Corpus(
            Path(__file__).with_name("tags-dev") / f"{code}.tsv",
            code,
            sources=data / f"text/{code}/{text}.train.txt.gz",
        )
        corpora[f"{code}/tags-dev"] = [
            [(word.token.text, word.tag) for word in each.source] for each in read_tagged(corpus)
        ]
    for title, sentences in corpora.items():
        scores = word_scores(title[:2], sentences, model, threads)
        click.echo(f"| `{title}` | {' | '.join(f'{100 * score:.1f}' for score in scores)} |")

    tagger = Tagger(model, threads=threads)
    lingua = LanguageDetectorBuilder.from_all_languages().build()
    click.echo("\n| Set | Right language | lingua |\n|---|--:|--:|")
    for path in sorted(data.glob(f"parallel/*/{'tickets' if split == 'test' else 'written'}.{split}.tsv.gz")):
        code, texts = path.parent.name, [source for source, _ in rows(path)]
        ours = [t.shares[code] > 0 and max(LANGUAGES, key=t.shares.get) == code for t in tagger.tag(texts)]
        # lingua gets the same allowance: its likeliest language other than English.
        rankings = (lingua.compute_language_confidence_values(text) for text in texts)
        firsts = (next(v.language for v in ranking if v.language != Language.ENGLISH) for ranking in rankings)
        theirs = [language.iso_code_639_1.name.lower() == code for language in firsts]
        click.echo(f"| `{name(path)}` | {100 * np.mean(ours):.1f} | {100 * np.mean(theirs):.1f} |")
    if split == "test":
        texts = [text for text, _ in rows(data / "labelled/en/banking77.test.tsv.gz")]
        ours = [tagged.label == ENGLISH for tagged in tagger.tag(texts)]
        theirs = [lingua.detect_language_of(text) == Language.ENGLISH for text in texts]
        click.echo(f"| `en/banking77` | {100 * np.mean(ours):.1f} | {100 * np.mean(theirs):.1f} |")


if __name__ == "__main__":
    main()
