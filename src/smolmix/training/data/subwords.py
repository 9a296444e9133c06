"""Learning the vocabulary."""

from collections import Counter
from collections.abc import Iterable
from io import BytesIO

from sentencepiece import SentencePieceTrainer

from smolmix.errors import RecipeError
from smolmix.runtime.lexicon import Lexicon
from smolmix.runtime.vocabulary import END, MASK, PAD, RESERVED, START, UNK, Vocabulary
from smolmix.training.data.examples import Example
from smolmix.training.model.shape import Shape


def learn_vocabulary(examples: Iterable[Example], lexicon: Lexicon, shape: Shape) -> Vocabulary:
    """Unigram pieces from both sides of the examples as the network will see them, or each side's commonest words."""
    source: Counter[str] = Counter()
    target: Counter[str] = Counter()
    for example in examples:
        source.update(token.text for token in example.tokens if not token.protected)
        target.update(token.text for token in example.target or () if not token.protected)
    if shape.words:
        source_words, target_words = (_learn(side, lexicon, shape.pieces, "word") for side in (source, target))
        return Vocabulary(source_words, lexicon, target_pieces=target_words)
    return Vocabulary(_learn(source + target + Counter(lexicon.alphabet), lexicon, shape.pieces, "unigram"), lexicon)


def _learn(counts: Counter[str], lexicon: Lexicon, size: int, kind: str) -> bytes:
    model = BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(
                " ".join([lexicon.fold(text)] * min(100, count - done))
                for text, count in counts.items()
                for done in range(0, count, 100)
            ),
            model_writer=model,
            model_type=kind,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_by_unicode_script=False,
            pad_id=PAD,
            unk_id=UNK,
            bos_id=START,
            eos_id=END,
            control_symbols=[f"<{piece}>" for piece in range(MASK, RESERVED)],
            minloglevel=2,
        )
    except RuntimeError as error:
        raise RecipeError(f"Can't learn a vocabulary of {size} pieces: {error}") from error
    return model.getvalue()
