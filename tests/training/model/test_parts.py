"""Each part of SMoL does what its name says, and its switch turns it off."""

import pytest
import torch

from smolmix.runtime.vocabulary import COLUMNS, FIRST_KEY, PIECE, POSITION, START
from smolmix.training.model.encoder import in_sentence
from smolmix.training.model.heads import SparseHead
from smolmix.training.model.shape import Shape
from smolmix.training.model.smol import SMoL

SMALL = {"pieces": 60, "width": 32, "feed_forward": 32, "lower_layers": 1, "upper_layers": 1, "spelling_buckets": 16}
LENGTH = 12


def build(**parts):
    torch.manual_seed(0)
    return SMoL(Shape(**SMALL | parts)).eval()


def source(context=0, changed=None):
    rows = torch.zeros(1, LENGTH, COLUMNS, dtype=torch.long)
    rows[0, :, PIECE] = torch.arange(20, 20 + LENGTH)
    rows[0, :, POSITION] = torch.cat([torch.arange(LENGTH - context), torch.arange(-context, 0)])
    if changed is not None:
        rows[0, changed, PIECE] = 50
    return rows


def encode(model, rows):
    return model.encoder(rows, *model.encoder.read(rows)[:3])


def differ(one, other):
    return not torch.allclose(one, other, atol=1e-6)


@pytest.mark.parametrize("gate", [True, False])
@pytest.mark.parametrize("cue", ["tags", "switches"])
def test_the_gate_is_driven_by_the_predicted_language_and_switches(gate, cue):
    model = build(gate=gate, sparse_layers=0)
    reading = model.encoder.read(source())
    other = reading._replace(**{cue: -getattr(reading, cue)})
    assert differ(model.encoder(source(), *reading[:3]), model.encoder(source(), *other[:3])) == gate


@pytest.mark.parametrize(("window", "reached"), [(2, 3), (0, LENGTH)])
def test_lower_layers_see_only_their_window(window, reached):
    model = build(window=window)
    before, after = (model.encoder.read(source(changed=changed)).states[0] for changed in (None, 0))
    assert list(map(differ, before, after)) == [True] * reached + [False] * (LENGTH - reached)


def test_upper_layers_see_the_whole_input():
    model = build(window=2, sparse_layers=0, gate=False)
    assert differ(encode(model, source())[0, -1], encode(model, source(changed=0))[0, -1])


def test_sparse_layers_see_the_window_the_switch_points_and_the_most_salient_tokens():
    model = build(window=1, routed=2, gate=False)
    states, tags, _, _ = model.encoder.read(source())
    salient = model.encoder.salience(model.encoder.lower_norm(states)).flatten().topk(2).indices.tolist()
    switch = max(set(range(LENGTH)) - set(salient))
    switches = torch.where(torch.arange(LENGTH) == switch, 5.0, -5.0)[None]
    states = states.detach().requires_grad_()
    model.encoder(source(), states, tags.detach(), switches)[0, 0, 0].backward()
    assert set(states.grad[0].abs().sum(1).nonzero().flatten().tolist()) == {0, 1, switch, *salient}
    assert model.encoder.salience.weight.grad.any()


@pytest.mark.parametrize(("share", "read"), [(0.25, 8), (1.0, 32)])
def test_a_head_reads_only_the_features_that_it_selects_and_can_learn_others(share, read):
    torch.manual_seed(0)
    head, features = SparseHead(Shape(**SMALL, head_features=share), 3), torch.randn(9, 32, requires_grad=True)
    head(features).sum().backward()
    assert features.grad.any(0).sum() == read
    assert head.preference.grad.all()


@pytest.mark.parametrize("context", [True, False])
def test_context_informs_the_sentence(context):
    model = build(context=context)
    assert differ(encode(model, source(4))[0, :-4], encode(model, source(4, changed=-1))[0, :-4]) == context


def next_piece(model, rows, pieces=(START,), past=None):
    memory = model.decoder.remember(encode(model, rows), in_sentence(rows))
    prediction, cache = model.decoder(torch.tensor([pieces]), memory, past)
    return model.decoder.probabilities(prediction, rows[..., PIECE])[0, -1], cache


@pytest.mark.parametrize("copy", [True, False])
def test_the_pointer_copies_from_the_sentence_and_never_from_its_context(copy):
    model = build(copy=copy)
    model.decoder.choices.bias.data[0] = 30
    probabilities, _ = next_piece(model, source(4))
    assert probabilities.sum().item() == pytest.approx(1)
    assert (probabilities[20 : 20 + LENGTH - 4].sum() > 0.999) == copy


def test_the_cache_gives_what_decoding_afresh_does():
    model = build()
    _, cache = next_piece(model, source(), (START, 30))
    assert not differ(next_piece(model, source(), (31,), cache)[0], next_piece(model, source(), (START, 30, 31))[0])


@pytest.mark.parametrize("buckets", [16, 0])
def test_spelling_keys_inform_a_word(buckets):
    model, respelled = build(spelling_buckets=buckets), source()
    respelled[0, 0, FIRST_KEY] = 3
    assert differ(encode(model, source()), encode(model, respelled)) == bool(buckets)


@pytest.mark.parametrize("shared", [True, False])
def test_sharing(shared):
    model = build(share_embeddings=shared, share_layers=shared, lower_layers=2)
    assert (model.decoder.pieces is model.encoder.embedding.pieces) == shared
    assert (model.encoder.lower[0] is model.encoder.lower[1]) == shared
