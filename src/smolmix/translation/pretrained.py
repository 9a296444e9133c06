"""Any Hugging Face sequence-to-sequence model, as an engine inside our text pipeline."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from math import exp
from pathlib import Path
from threading import Lock
from typing import Any

from msgspec.structs import replace

from smolmix.errors import ModelError
from smolmix.extras import require
from smolmix.runtime.batching import by_length
from smolmix.runtime.folder import MANIFEST, SHIPPED_BY_TARGET, Manifest
from smolmix.runtime.lexicon import Lexicon
from smolmix.text.languages import ENGLISH, LANGUAGES, NAMES, SCRIPTED
from smolmix.text.tokens import NUMBER, WORD, Token, join, tokenize
from smolmix.translation.finishing import finish
from smolmix.translation.tasks import Candidate, Task
from smolmix.transliteration.transliterator import Transliterator

require("pretrained", "torch", "transformers")

import torch  # noqa: E402
import transformers  # noqa: E402

_BATCH = 384
_FIRST_STAND_IN = 731


class Seq2Seq:
    """A model with its tokenizer, and the ways in which each family is told its languages."""

    def __init__(self, name: str | Path, native_script: bool) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(Path(name).as_posix())
            self.model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(Path(name).as_posix(), dtype="float32")
        except (OSError, ValueError) as error:
            raise ModelError(f"Can't load {name} as a Hugging Face translation model: {error}") from error
        self._transliterator = Transliterator() if native_script else None
        self._codes = {
            code: token
            for token in self.tokenizer.get_added_vocab()
            for code in NAMES
            if re.fullmatch(rf"{code}_[A-Z]{{2}}|{LANGUAGES[code].flores if code in LANGUAGES else 'eng_Latn'}", token)
        }

    @property
    def multilingual(self) -> bool:
        """Whether it has codes for languages, as mBART and NLLB do."""
        return bool(self._codes)

    def inputs(self, texts: Sequence[str], source: str, target: str) -> list[str]:
        if self._transliterator and source in SCRIPTED:
            texts = self._transliterator.transliterate(texts, to=source)
        prefix = f"translate {NAMES[source]} to {NAMES[target]}: " * ("t5" in self.model.config.model_type)
        return [prefix + text for text in texts]

    def encode(self, inputs: Sequence[str], source: str, target: str, outputs: Sequence[str] | None = None) -> Any:
        """The ids of the inputs and, as `labels`, of the outputs, each with its language's code if it needs one."""
        if self.multilingual:
            self.tokenizer.src_lang, self.tokenizer.tgt_lang = self._code(source), self._code(target)
        return self.tokenizer(list(inputs), text_target=outputs and list(outputs))

    def first_token(self, target: str) -> dict[str, int]:
        """The options that make `generate` write `target`."""
        if not self.multilingual:
            return {}
        code = self.tokenizer.convert_tokens_to_ids(self._code(target))
        # The first mBART ends a text with its code and starts decoding from it. Later models begin with theirs.
        ends_with_code = self.encode(["."], target, target)["input_ids"][0][-1] == code
        return {"decoder_start_token_id" if ends_with_code else "forced_bos_token_id": code}

    def _code(self, language: str) -> str:
        if language not in self._codes:
            raise ModelError(f"{self.model.name_or_path} has no language code for {NAMES[language]}")
        return self._codes[language]


class PretrainedEngine:
    def __init__(self, path: Path, manifest: Manifest, threads: int | None) -> None:
        self._seq2seq = Seq2Seq(path, manifest.pretrained == "native script")
        self._lock = Lock()  # The tokenizer holds its languages as state.
        self._model = self._seq2seq.model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        if threads:
            torch.set_num_threads(threads)
        if (path / MANIFEST).exists():
            self.targets = [manifest.target]
        elif self._seq2seq.multilingual:
            self.targets = list(SHIPPED_BY_TARGET)
        else:  # Marian models say what they write.
            self.targets = [getattr(self._seq2seq.tokenizer, "target_lang", None) or ENGLISH]

    def translate(self, tasks: Sequence[Task], target: str, beam: int) -> list[list[Candidate]]:
        by_language = defaultdict(list)
        for index, task in enumerate(tasks):
            by_language[task.language].append(index)
        results: dict[int, list[Candidate]] = {}
        for language, indices in by_language.items():
            for batch in by_length([len(tasks[index].passage.tokens) for index in indices], _BATCH // beam, _BATCH):
                chosen = [indices[place] for place in batch]
                translated = self._translate([tasks[index].passage.tokens for index in chosen], language, target, beam)
                results.update(zip(chosen, translated, strict=True))
        return [results[index] for index in range(len(tasks))]

    def _translate(
        self, sources: Sequence[Sequence[Token]], language: str, target: str, beam: int
    ) -> list[list[Candidate]]:
        seq2seq, tokenizer = self._seq2seq, self._seq2seq.tokenizer
        inputs = seq2seq.inputs([with_stand_ins(tokens, tokens) for tokens in sources], language, target)
        with self._lock, torch.inference_mode():
            batch = tokenizer.pad(seq2seq.encode(inputs, language, target), return_tensors="pt").to(self._model.device)
            output = self._model.generate(
                **batch,
                **seq2seq.first_token(target),
                num_beams=beam,
                num_return_sequences=beam,
                do_sample=False,
                max_new_tokens=2 * batch["input_ids"].shape[1] + 8,
                return_dict_in_generate=True,
                output_scores=True,
            )
            texts = tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
            scores = (output.sequences_scores if beam > 1 else self._greedy_scores(output)).tolist()
        return [
            [_candidate(texts[row], scores[row], tokens) for row in range(number * beam, (number + 1) * beam)]
            for number, tokens in enumerate(sources)
        ]

    def _greedy_scores(self, output: Any) -> torch.Tensor:
        steps = self._model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
        real = output.sequences[:, 1:] != self._seq2seq.tokenizer.pad_token_id
        return steps.where(real, 0).sum(1) / real.sum(1).clamp(min=1)


def with_stand_ins(tokens: Sequence[Token], source: Sequence[Token]) -> str:
    """A text with a short number for each of the source's protected spans, since any model copies those.

    >>> with_stand_ins(source := tokenize("2 din, OD-7X 👍"), source)
    '2 din, 731 732'
    """
    numbers = {span.verbatim: number for number, span in _stand_ins(source).items()}
    return join(replace(t, text=numbers[t.verbatim]) if t.protected else t for t in tokens)


def _stand_ins(source: Sequence[Token]) -> dict[str, Token]:
    spans = {token.verbatim: token for token in source if token.protected}
    unused = (number for number in map(str, count(_FIRST_STAND_IN)) if number not in spans)
    return {text if re.fullmatch("[0-9]{1,4}", text) else next(unused): span for text, span in spans.items()}


def _candidate(text: str, score: float, source: Sequence[Token]) -> Candidate:
    spans, output = _stand_ins(source), []
    unplaced = [token.verbatim for token in source if token.protected]
    for token in tokenize(text):
        if token.kind == NUMBER and (span := spans.get(token.verbatim)):
            if span.verbatim not in unplaced:
                continue
            unplaced.remove(span.verbatim)
            token = Token(span.verbatim, span.kind, token.glued)
        output.append(token)
    if not any(token.kind == WORD for token in output):
        return Candidate([replace(token, text=token.verbatim) for token in source], 0.0)
    return Candidate(finish(output, source, Lexicon()), exp(score))
