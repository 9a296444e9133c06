"""The low-resource study: SMoL against a plain Transformer, back-translation and t5-small, and less each of its parts.

Each run takes one core. A finished run's scores are kept in the folder, so the same command goes on after a stop.
"""

import json
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import click
from msgspec.structs import replace
from sets import data_option, rows

from smolmix import Tagger
from smolmix.evaluation import System, TestSet
from smolmix.evaluation.metrics import surface_metrics
from smolmix.evaluation.sets import ALL, HIGH, LOW, MEDIUM, by_switch_count, read_gold
from smolmix.evaluation.switching import detect_switches
from smolmix.evaluation.tables import Table
from smolmix.runtime.batching import cores
from smolmix.runtime.folder import SHIPPED, read_manifest
from smolmix.training import train
from smolmix.training.data.corpora import Corpus, ParallelCorpus
from smolmix.training.data.dataset import Corpora
from smolmix.training.data.sampling import Augmentation
from smolmix.training.history import History
from smolmix.training.losses import LossWeights
from smolmix.training.model.shape import Shape
from smolmix.training.optimization import Optimization
from smolmix.training.recipe import BackTranslation, PretrainedRecipe, Pretraining, Recipe, Training

OWN = Path(__file__).parents[1] / "corpora"
MIXED = {
    "hi": (20_000, ["phinc", "hinglish-top", "written", "dhar"]),
    "es": (10_000, ["written", "codemixbench-synthetic", "chat", "complaints", "support"]),
    "ta": (5_000, ["written", "irumozhi"]),
}
BENGALI = ["tatoeba", "supara", "amadercat", "everyday-phrases", "sipc", "tico19", "written-script"]
IN_DOMAIN = ["hi/phinc", "hi/hinglish-top", "hi/tickets", "es/tickets", "ta/tickets"]
OUT_OF_DOMAIN = ["hi/cmu-dog", "es/miami-mixed", "ta/comments"]

STEPS, T5_MINUTES, T5 = 1400, 12, "google-t5/t5-small"
SHAPE = Shape(4096, width=192, feed_forward=512, lower_layers=2, upper_layers=2, spelling_buckets=0)
PLAIN = replace(SHAPE, gate=False, window=0, sparse_layers=0, context=False)
MUON, ADAMW = (
    Optimization(warm_up=100, accumulate=1, averaging=0.99),
    Optimization("adamw", 1e-3, 0.01, 30, 0.6, 512, 1, 0.9),
)
NO_AUXILIARY = LossWeights(tags=0, switches=0, reconstruction=0)
NO_AUGMENTATION = Augmentation(**dict.fromkeys(Augmentation.__struct_fields__, 0))

Run = Recipe | PretrainedRecipe


def written(path: Path, lines: list[list[str]]) -> Path:
    path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")
    return path


def mixed_systems(data: Path, folder: Path, scale: float) -> dict[str, Run]:
    pairs, english = [], []
    banking = Random(0).sample(rows(data / "labelled/en/banking77.train.tsv.gz"), 9000)
    everyday = [row[1:] for row in Random(0).sample(rows(data / "parallel/es/tatoeba.train.tsv.gz"), 9000)]
    for place, (code, (size, names)) in enumerate(MIXED.items()):
        files = (
            next(p for p in (data / f"parallel/{code}/{n}.train.tsv.gz", OWN / code / f"{n}.tsv") if p.exists())
            for n in names
        )
        every = [row for file in files for row in rows(file)]
        chosen = Random(0).sample(every, min(size, len(every)))
        pairs.append(ParallelCorpus(written(folder / f"{code}.tsv", chosen), code, mixed=True, rough=code == "hi"))
        text = (banking + everyday)[place :: round(3 / min(scale, 1))]
        english.append(Corpus(written(folder / f"english-{code}.txt", text), code))
    dev = [ParallelCorpus(data / f"parallel/{code}/written.dev.tsv.gz", code) for code in MIXED]
    text = [Corpus(each.path, each.language) for each in pairs]
    text += [Corpus(data / f"text/hi/{name}.train.txt.gz", "hi") for name in ("sentimix", "ner-tweets")]
    corpora, steps = Corpora(pairs, dev, text=text), round(STEPS * scale)

    training = Training(steps=steps, curriculum=0.1, check_every=steps // 8 + 1, patience=0)
    smol = Recipe(corpora, training, optimization=MUON, pretraining=Pretraining(steps=steps // 7), model=SHAPE)
    flat = replace(training, curriculum=0)
    plain = Recipe(corpora, flat, loss=NO_AUXILIARY, augmentation=NO_AUGMENTATION, optimization=MUON, model=PLAIN)
    return {
        "SMoL": smol,
        "plain": plain,
        "back-translation": replace(
            plain, back_translation=BackTranslation(english, replace(flat, steps=steps * 2 // 3))
        ),
        "t5-small": t5(corpora, "en", scale),
        "no gate": replace(smol, model=replace(SHAPE, gate=False)),
        "no hierarchy": replace(smol, model=replace(SHAPE, window=0)),
        "no routing": replace(smol, model=replace(SHAPE, sparse_layers=0)),
        "no auxiliary losses": replace(smol, loss=NO_AUXILIARY),
        "no pretraining": replace(smol, pretraining=Pretraining()),
        "no curriculum": replace(smol, training=flat),
        "no augmentation": replace(smol, augmentation=NO_AUGMENTATION),
    }


def bengali_systems(data: Path, scale: float) -> dict[str, Run]:
    pairs = [ParallelCorpus(data / f"parallel/bn/{name}.train.tsv.gz", "bn") for name in BENGALI]
    corpora = Corpora(pairs, [ParallelCorpus(data / "parallel/bn/tatoeba.dev.tsv.gz", "bn")], longest=30)
    shape = replace(PLAIN, pieces=8000, words=True, copy=False, share_embeddings=False)
    training = Training(steps=round(STEPS * scale * 0.7), curriculum=0, check_every=150, patience=0)
    systems: dict[str, Run] = {}
    for to in ("en", "bn"):
        systems[f"word-level into {to}"] = Recipe(
            corpora, training, to, NO_AUXILIARY, NO_AUGMENTATION, MUON, model=shape
        )
        systems[f"t5-small into {to}"] = t5(corpora, to, scale)
    return systems


def t5(corpora: Corpora, to: str, scale: float) -> Run:
    training = Training(minutes=T5_MINUTES * scale, check_every=200, patience=0)
    return PretrainedRecipe(
        replace(corpora, text=[]), training, to, augmentation=NO_AUGMENTATION, optimization=ADAMW, base=T5
    )


def run(recipe: Run, folder: Path, data: Path, most: int | None) -> dict:
    """Train and score one system. The shipped tagger decides for all alike which sentences to translate."""
    if (kept := folder / "scores.json").exists():
        return json.loads(kept.read_text())
    model, bengali = train(recipe, folder), recipe.data.dev[0].language == "bn"
    history, reverse = History.load(model), History.load(folder / "reverse/model")
    scores = {"parameters": history.parameters / 1e6, "epochs": history.epochs}
    scores["minutes"] = (history.seconds + (reverse.seconds if reverse else 0)) / 60
    names = ["bn/tatoeba", "bn/supara"] if bengali else IN_DOMAIN + OUT_OF_DOMAIN
    files = [
        written(folder / f"{n.replace('/', '-')}.tsv", rows(data / f"parallel/{n}.test.tsv.gz")[:most]) for n in names
    ]
    sets = [TestSet.read(file, recipe.target, reverse=recipe.target == "bn") for file in files]
    metrics = surface_metrics(recipe.target)
    for beam in (1, 4)[: 1 + bengali]:
        system = System.of_model(model, sets, beam=beam, tagger=SHIPPED)
        for name, test, outputs in zip(names, sets, system.outputs, strict=True):
            for band, indices in by_switch_count(test.words).items():
                texts, references = ([side[index] for index in indices] for side in (outputs, test.references))
                for metric in ("BLEU", "chrF"):
                    scores[f"{metric} {name} {band} {beam}"] = metrics[metric].corpus_score(texts, [references]).score
    if read_manifest(model).tags:
        gold = dict(list(read_gold(data / "tagged/es/miami-tagged.test.conll.gz").items())[:most])
        found = detect_switches(Tagger(model), gold)[ALL]
        scores |= {"Code-Switch Accuracy": found.accuracy, "Switch F1": found.f1}
    kept.write_text(json.dumps(scores))
    for checkpoint in folder.rglob("*.pt"):
        checkpoint.unlink()
    return scores


def tables(mixed: dict[str, list[dict]], bengali: dict[str, list[dict]]) -> Iterator[Table]:
    def table(title: str, results: dict[str, list[dict]], columns: dict[str, str]) -> Table:
        def cell(seeds: list[dict], key: str) -> str:
            values = [seed[key] for seed in seeds if key in seed]
            return (f"{fmean(values):.1f}" if values else "-") + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")

        body = [[name, *(cell(seeds, key) for key in columns.values())] for name, seeds in results.items()]
        return Table(title, ["System", *columns], body, [])

    for metric in ("BLEU", "chrF"):
        yield table(metric, mixed, {name: f"{metric} {name} {ALL} 1" for name in IN_DOMAIN + OUT_OF_DOMAIN})
    bands = {band: f"BLEU hi/phinc {band} 1" for band in (LOW, MEDIUM, HIGH)}
    yield table(
        "BLEU on phinc by switches; switch points on miami-tagged",
        mixed,
        bands | {n: n for n in ("Code-Switch Accuracy", "Switch F1")},
    )
    scores = {
        f"{m} {n}, beam {b}": f"{m} bn/{n} {ALL} {b}"
        for n in ("tatoeba", "supara")
        for m in ("BLEU", "chrF")
        for b in (1, 4)
    }
    yield table("Bengali", bengali, scores)
    costs = {"Million parameters": "parameters", "Minutes, without pretraining": "minutes", "Epochs": "epochs"}
    yield table("Cost", mixed | bengali, costs)


@click.command()
@data_option
@click.option("--folder", type=click.Path(path_type=Path), default="runs/study", show_default=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--scale", default=1.0, help="Below 1, a rehearsal: shorter runs, scored on 30 sentences of each set.")
@click.option("--only", multiple=True, help="Run this system alone. May be repeated.")
def main(data: Path, folder: Path, seeds: int, scale: float, only: tuple[str, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    mixed, bengali = mixed_systems(data, folder, scale), bengali_systems(data, scale)
    plan = [(name, seed) for seed in range(1, seeds + 1) for name in (mixed | bengali if seed == 1 else mixed)]
    workers, os.environ["OMP_NUM_THREADS"] = cores(), "1"
    results: dict[str, list[dict]] = {}
    with ProcessPoolExecutor(workers, get_context("spawn"), max_tasks_per_child=1) as pool:
        running = {
            (name, seed): pool.submit(
                run,
                replace((mixed | bengali)[name], seed=seed),
                folder / f"{name} {seed}",
                data,
                30 if scale < 1 else None,
            )
            for name, seed in plan
            if name in (only or [name])
        }
        for (name, seed), scores in running.items():
            results.setdefault(name, []).append(scores.result())
            click.echo(f"{name}, seed {seed}: done", err=True)
    for table in tables(*({name: results[name] for name in part if name in results} for part in (mixed, bengali))):
        click.echo(table.as_markdown())


if __name__ == "__main__":
    main()
