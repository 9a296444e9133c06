"""A trained network, carried over to another vocabulary."""

import torch
from msgspec.structs import replace

from smolmix.runtime.vocabulary import RESERVED, UNK, Vocabulary
from smolmix.text.spelling import native_form
from smolmix.training.model.smol import SMoL


def with_vocabulary(model: SMoL, old: Vocabulary, new: Vocabulary) -> SMoL:
    """Each new piece starts as the mean of the old pieces that spell it, if need be in Latin letters."""

    def spelled(piece: str) -> list[int]:
        if (same := old.pieces.piece_to_id(piece)) != UNK:
            return [same]
        letters = old.lexicon.fold(native_form(piece.removeprefix("▁")) or "-")
        # Pieces inside a word are found by spelling it after a letter that joins with nothing.
        return old.pieces.encode(letters) if piece[0] == "▁" else old.pieces.encode(f"þ{letters}")[2:] or [UNK]

    rows = [[piece] if piece < RESERVED else spelled(new.pieces.id_to_piece(piece)) for piece in range(len(new))]
    is_new = torch.tensor([old.pieces.piece_to_id(new.pieces.id_to_piece(p)) == UNK for p in range(len(new))])
    state = model.state_dict()
    for name in ("encoder.embedding.pieces.weight", "decoder.pieces.weight"):
        means = torch.stack([state[name][row].mean(0) for row in rows])
        # A little noise parts the pieces that are spelled alike.
        state[name] = means + 0.3 * means.std() * torch.randn_like(means) * is_new[:, None]
    carried = SMoL(replace(model.shape, pieces=len(new)))
    carried.load_state_dict(state)
    return carried
