"""Train the shipped network on the teachers' labels and on three editions. Needs `torch`.

python -m training.priors CORPORA TEACHER_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from annotator.classifiers.network import BUCKET_BITS, DILATIONS, FORMAT, HEADS, KNOWLEDGE_COLUMNS, LONGEST_NAME, pieces
from annotator.features.arrays import numbered, sums
from annotator.files import resource
from training.priors_lessons import EDITIONS, Lesson, lessons

SHARES = {"en": 36, "de": 22, "fr": 14, "stgallen-missives": 11, "august-diary": 3, "kronieken": 14}
PIECE_WIDTH, WIDTH = 32, 64
PASSAGES, PASSAGE_LENGTH, MARGIN = 128, 48, 3


class Network(nn.Module):
    """The twin, with gradients, of `annotator.classifiers.network.predict`."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.pieces = nn.EmbeddingBag(1 << BUCKET_BITS, PIECE_WIDTH, mode="sum")
        nn.init.normal_(self.pieces.weight, std=0.05)
        self.from_pieces = nn.Linear(PIECE_WIDTH, WIDTH)
        self.from_inputs = nn.Linear(inputs, WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.to_edges = nn.Linear(WIDTH, 3 * len(HEADS))
        nn.init.constant_(self.to_edges.bias, -2)

    def words(self, buckets: torch.Tensor) -> torch.Tensor:
        present = buckets > 0
        kept = present & (torch.rand(buckets.shape) > 0.3)
        counts = kept.sum(1)
        bags = self.pieces(buckets[kept], counts.cumsum(0) - counts)
        return bags / (0.7 * present.sum(1, keepdim=True).sqrt())

    def forward(self, words: torch.Tensor, inputs: torch.Tensor) -> torch.Tensor:
        """Passages × tokens × heads × lengths of logits."""
        with torch.autocast("cpu", torch.bfloat16):
            state = (self.from_pieces(words) + self.from_inputs(inputs)).relu()
            for layer, step in zip(self.layers, DILATIONS, strict=True):
                padded = functional.pad(state, (0, 0, step, step))
                state = state + layer(torch.cat([padded[:, : -2 * step], state, padded[:, 2 * step :]], 2)).relu()
        begins, ends, runs_on = self.to_edges(state.float()).unflatten(2, (len(HEADS), 3)).unbind(3)
        before = runs_on.cumsum(1) - runs_on
        return (begins - before)[:, : 1 - LONGEST_NAME, :, None] + (ends + before).unfold(1, LONGEST_NAME, 1)

    def arrays(self) -> dict[str, np.ndarray]:
        def array(tensor: torch.Tensor) -> np.ndarray:
            return tensor.detach().numpy().copy()

        scale = np.float32(np.abs(array(self.pieces.weight)).max() / 63)
        return {
            "format": np.array(FORMAT),
            "scale": scale,
            "pieces": (array(self.pieces.weight) / scale).round().astype(np.int8),
            "from_pieces": array(self.from_pieces.weight.T),
            "bias": array(self.from_pieces.bias),
            "from_inputs": array(self.from_inputs.weight.T),
            "layers": np.stack([array(layer.weight.T).reshape(3, WIDTH, WIDTH) for layer in self.layers]),
            "layer_biases": np.stack([array(layer.bias) for layer in self.layers]),
            "to_edges": array(self.to_edges.weight.T),
            "edge_biases": array(self.to_edges.bias),
        }


def gathered(paths: dict[str, Path]) -> tuple[Lesson, np.ndarray]:
    """All lessons as one, and for each token the odds that a passage starts there: higher where names are."""
    parts, odds = [], []
    for name, path in paths.items():
        part = Lesson(*map(np.concatenate, zip(*lessons(path), strict=True)))
        starts = np.arange(len(part.words))
        stops = np.minimum(starts + PASSAGE_LENGTH, len(starts))
        interest = (0.5 + sums(part.targets.sum(axis=1), starts, stops).clip(max=1)) * (stops < len(starts))
        parts.append(part)
        odds.append(SHARES[name] * interest / interest.sum())
    return Lesson(*map(np.concatenate, zip(*parts, strict=True))), np.concatenate(odds)


def train(lesson: Lesson, odds: np.ndarray, steps: int) -> Network:
    torch.manual_seed(0)
    chance = np.random.default_rng(0)
    vocabulary, word = numbered(lesson.words)
    buckets = torch.from_numpy(pieces(vocabulary))
    network = Network(lesson.inputs.shape[1])
    rest = [weights for name, weights in network.named_parameters() if name != "pieces.weight"]
    optimiser = torch.optim.AdamW(
        [{"params": rest}, {"params": network.pieces.parameters(), "weight_decay": 0.8}], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [6e-3, 1e-2], total_steps=steps, pct_start=0.1)
    lengths = torch.arange(1, LONGEST_NAME + 1)
    for step, starts in enumerate(chance.choice(len(odds), (steps, PASSAGES), p=odds / odds.sum())):
        tokens = starts[:, None] + np.arange(PASSAGE_LENGTH)
        distinct, places = np.unique(word[tokens], return_inverse=True)
        # Words that it has never met, and a language that it has never met: the network must also read the context.
        luck = np.where(lesson.content[tokens], chance.random(tokens.shape), 1)
        foreign = chance.random((PASSAGES, 1)) < 0.04
        inputs = torch.from_numpy(lesson.inputs[tokens]).float()
        inputs[..., :KNOWLEDGE_COLUMNS] *= torch.from_numpy(luck > 0.22)[..., None]
        shown = torch.from_numpy(((luck < 0.08) | (luck > 0.45)) & ~foreign)[..., None]
        words = functional.embedding(torch.from_numpy(places), network.words(buckets[distinct])) * shown
        logits = network(words, inputs)[:, MARGIN:]
        firsts = tokens[:, MARGIN : 1 - LONGEST_NAME]
        is_length = torch.from_numpy(lesson.lengths[firsts])[..., None] == lengths
        truth = is_length * torch.from_numpy(lesson.targets[firsts])[..., None]
        known = torch.from_numpy(lesson.unknown[tokens[:, MARGIN:]]).unfold(1, LONGEST_NAME, 1).cumsum(3) == 0
        loss = functional.binary_cross_entropy_with_logits(logits, truth, known.float(), reduction="sum") / PASSAGES
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(rest, 5)
        optimiser.step()
        schedule.step()
        if step % 200 == 0:
            print(step, f"{loss.item():.2f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("teachers", type=Path, help="the folder with en.jsonl, de.jsonl and fr.jsonl")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--without", nargs="*", default=[], choices=EDITIONS, help="to measure on an edition")
    parser.add_argument("--out", type=Path, default=resource("priors", "network.npz"))
    args = parser.parse_args()
    paths = {
        name: args.corpora / "entities" / f"{name}.jsonl.xz" if name in EDITIONS else args.teachers / f"{name}.jsonl"
        for name in SHARES
        if name not in args.without
    }
    np.savez_compressed(args.out, **train(*gathered(paths), args.steps).arrays())


if __name__ == "__main__":
    main()
