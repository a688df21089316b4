from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn

from plain_cnn import train_alone
from snplearn.core.errors import InputError
from snplearn.core.parallel import Shard
from snplearn.methods.cnn import model as cnn
from snplearn.methods.swat import explainer, ranker
from snplearn.methods.swat import scanner as swat
from snplearn.methods.swat.windows import BATCH_LIMITS, NO_VARIANT, WindowTrainer
from snplearn.networks.device import torch_device
from snplearn.networks.sequence import ARCHITECTURES, Cnn, Lstm
from snplearn.stats.roc import auc
from support import DEFAULTS, changed, draw_status, random_calls, spaced_variants, view_of

SETTINGS = changed(DEFAULTS.swat, fewest_kept=3)


@pytest.mark.parametrize("grace", [1, None])
def test_a_window_in_a_batch_matches_torchs_own_layers_trained_alone(rng, grace):
    calls, settings = random_calls(rng, 240, 900, missing=0.01), changed(SETTINGS, grace=grace)
    covariates = rng.normal(size=(900, 1))
    view, _ = view_of(
        calls, draw_status(rng, calls[7].clip(0) + (calls[90] == 1) + covariates[:, 0]), covariates
    )
    trainer, windows = (
        WindowTrainer(view, Cnn(2, 40, settings.sizes), settings),
        np.arange(240).reshape(-1, 40),
    )
    alone = [
        train_alone(trainer, trainer.inputs(window[None], 2)[0], 2, settings) for window in windows
    ]
    expected, found = trainer.judge(np.array(alone), 2), trainer.measure(windows, 2)
    np.testing.assert_allclose(found["gain"], expected["gain"], atol=1e-4)
    np.testing.assert_allclose(found["accuracy"], expected["accuracy"], atol=0.01)
    assert sorted(np.argsort(-found["gain"])[:2]) == [0, 2]


def test_the_lstm_matches_torchs(rng):
    network, inputs = Lstm(2, 12, SETTINGS.sizes), torch.randn(1, 2, 12, 5)
    matrix, bias, *_ = layers = network.layers(network.start(rng)[None])
    lstm = nn.LSTM(2, SETTINGS.filters)
    values = matrix[0, :, :2], matrix[0, :, 2:], bias[0, :, 0], 0 * bias[0, :, 0]
    lstm.load_state_dict(dict(zip(lstm.state_dict(), values, strict=True)))
    states = lstm(inputs[0].permute(1, 2, 0))[0].permute(2, 0, 1).flatten(0, 1)
    expected = layers[4] @ (layers[2] @ states + layers[3]).relu() + layers[5]
    torch.testing.assert_close(network.outputs(layers, inputs), expected[0])


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_architecture_gains_on_signal_and_not_on_noise(rng, name):
    calls = random_calls(rng, 24, 1000)
    view, _ = view_of(calls, draw_status(rng, 1.5 * calls[5]))
    trainer = WindowTrainer(
        view, ARCHITECTURES[name](2, 12, SETTINGS.sizes), changed(SETTINGS, epochs=8, grace=None)
    )
    signal, noise = trainer.measure(np.arange(24).reshape(2, 12), 0)["gain"]
    assert signal > 0.04
    assert noise < 0.015


def on_chromosomes(*lengths):
    return spaced_variants(sum(lengths), 1000).assign(
        chrom=np.repeat(list("123456789")[: len(lengths)], lengths)
    )


def test_fragments_and_windows_never_cross_a_chromosome(rng):
    variants = on_chromosomes(90, 7, 40)
    genome = swat.Genome(
        view_of(random_calls(rng, 137, 10), np.zeros(10), variants=variants)[0], SETTINGS
    )
    fragments = genome.places_in(genome.fragments)
    assert [(row[0], row.max()) for row in fragments] == [
        (0, 39),
        (40, 79),
        (50, 89),
        (90, 96),
        (97, 136),
    ]
    windows = genome.places_in(genome.windows_over(genome.fragments))
    assert all(variants["chrom"][row[row != NO_VARIANT]].nunique() == 1 for row in windows)
    assert (np.bincount(windows[windows != NO_VARIANT]) == 40).all()


@pytest.fixture(scope="module")
def scanned():
    rng = np.random.default_rng(1)
    calls = random_calls(rng, 800, 1600, (0.35, 0.5), missing=0.005)
    status = draw_status(rng, 1.1 * calls[388].clip(0) + 1.1 * (calls[615] == 1))
    return swat.with_scan(view_of(calls, status, variants=on_chromosomes(400, 400))[0], SETTINGS)


def test_pis_peaks_at_an_additive_locus_and_finds_a_heterozygous_one(scanned):
    explained = explainer.explain(scanned, SETTINGS)
    assert explained.importance.places[:2].tolist() == [388, 615]
    stacked = {name: table.assign(split=1) for name, table in explained.tables.items()}
    scores = explainer.summarise(stacked, scanned.variants, None)["swat"]
    assert abs(scores.index[0] - 388) <= 2
    assert scores["z"].iloc[0] > 3
    sliding = scanned.scanned.query("step == 3")
    holding = (swat.Genome(scanned, SETTINGS).places_in(sliding["start"].to_numpy()) == 615).any(
        axis=1
    )
    assert scores.at[615, "pis"] == pytest.approx(sliding["score"][holding].mean())


def test_the_ranking_runs_by_pis_and_then_by_fragment(scanned):
    (ranking,) = ranker.rank([scanned], SETTINGS, 500)
    assert len(set(ranking.places)) == len(ranking.places) == 500
    assert all((np.diff(part) <= 0).all() for part in np.split(ranking.importance, [120]))


def test_shards_and_threads_give_the_same_scan(scanned):
    before = replace(scanned, scanned=scanned.scanned.query("step == 1"), threads=2)
    shards = pd.concat(swat.scan(before, SETTINGS, 2, Shard(number, 3)) for number in (1, 2, 3))
    np.testing.assert_array_equal(shards, scanned.scanned.query("step == 2"))


def test_a_shard_has_the_same_windows_whatever_batch_its_device_takes(scanned, monkeypatch):
    before, start = (
        replace(scanned, scanned=scanned.scanned.query("step < 3")),
        WindowTrainer.__init__,
    )
    monkeypatch.setitem(BATCH_LIMITS, "cpu", (4, 1 << 23))
    monkeypatch.setattr(WindowTrainer, "measure", lambda _, windows, turn: {"gain": windows[:, 0]})
    usual = swat.scan(before, SETTINGS, 3, Shard(2, 7))

    def as_on_a_gpu(trainer, *arguments):
        start(trainer, *arguments)
        trainer.batch = 2048

    monkeypatch.setattr(WindowTrainer, "__init__", as_on_a_gpu)
    pd.testing.assert_frame_equal(swat.scan(before, SETTINGS, 3, Shard(2, 7)), usual)


def test_the_papers_accuracy_finds_the_locus_too(scanned):
    scores = swat.scan(scanned, changed(SETTINGS, metric="accuracy"), 1)["score"]
    assert scores.idxmax() == 388 // 40
    assert scores.median() == pytest.approx(0.5, abs=0.03)


def test_nothing_stands_out_in_noise(rng):
    view, _ = view_of(random_calls(rng, 400, 1000), draw_status(rng, np.zeros(1000)))
    assert (
        explainer.explain(view, changed(SETTINGS, fewest_kept=1)).tables["pis"]["pis"].max() < 0.01
    )


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_asking_for_an_absent_gpu_is_an_error():
    assert torch_device("auto").type == "cpu"
    with pytest.raises(InputError, match="finds no GPU"):
        torch_device("cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_scans_as_the_cpu_does(scanned):
    found = swat.scan(replace(scanned, device="cuda"), SETTINGS, 1)["score"]
    np.testing.assert_allclose(found, scanned.scanned.query("step == 1")["score"], atol=5e-3)


def test_the_classifier_survives_thousands_of_variants(rng):
    calls = random_calls(rng, 4000, 700)
    status = draw_status(rng, 1.5 * calls[2000])
    view, test = view_of(calls, status)
    weights = cnn.fit(view, changed(DEFAULTS.cnn, heterozygosity=False)).weights
    found, true = cnn.score(weights, view.genotypes.for_people(test)), calls[2000, test]
    assert auc(found, status[test] == 1) > auc(true, status[test] == 1) - 0.08
