"""Learning the vocabulary."""

from collections import Counter
from collections.abc import Iterable
from io import BytesIO

from sentencepiece import SentencePieceTrainer

from smolmix.errors import RecipeError
from smolmix.runtime.vocabulary import ALPHABET, END, MASK, PAD, RESERVED, START, UNK, Lexicon, Vocabulary
from smolmix.training.data.examples import Example


def learn_vocabulary(examples: Iterable[Example], lexicon: Lexicon, size: int) -> Vocabulary:
    """At most `size` unigram pieces, from both sides of the examples as the network will see them."""
    tokens = (token for example in examples for token in (*example.tokens, *(example.target or ())))
    counts = Counter(token.text for token in tokens if not token.protected)
    counts.update(ALPHABET)
    model = BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(
                " ".join([lexicon.fold(text)] * min(100, count - done))
                for text, count in counts.items()
                for done in range(0, count, 100)
            ),
            model_writer=model,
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
    return Vocabulary(model.getvalue(), lexicon)
