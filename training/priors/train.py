"""Train the network on the teachers' labels and on three editions: python -m training.priors.train CORPORA TEACHERS"""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from annotator.classifiers.network import KNOWLEDGE_COLUMNS, LONGEST_NAME, pieces
from annotator.features.arrays import Floats, Ints, numbered, sums
from training.corpora import edition_path, read_records
from training.output import argument_parser, output_path, write_arrays
from training.priors.examples import Examples, make_examples
from training.priors.network import Network

# The percentage of windows that comes from each teacher's language, and from each edition.
TEACHER_SHARES = {"en": 36, "de": 22, "fr": 14}
EDITION_SHARES = {"stgallen-missives": 11, "august-diary": 3, "kronieken": 14}
BASE_WINDOW_WEIGHT = 0.5  # a name in the window adds up to 1

STEPS, STEPS_PER_REPORT = 5000, 200
BATCH_SIZE, WINDOW_LENGTH = 128, 48
LEFT_CONTEXT = 3  # tokens at a window's start that are left out of the loss
LEARNING_RATE, PIECE_LEARNING_RATE, WARM_UP_SHARE = 6e-3, 1e-2, 0.1
PIECE_WEIGHT_DECAY = 0.8
MAX_GRADIENT_NORM = 5

# Dropout, so that the network also reads the context. Each content word draws one number from 0 to 1. Up to the
# first figure it loses what the tables and lexicons know of it; between the other two, its spelling.
KNOWLEDGE_DROPOUT, SPELLING_DROPOUT = 0.22, (0.08, 0.45)
WINDOW_DROPOUT = 0.04  # the share of windows that lose every spelling, like a language that it has never met


def window_weights(examples: Examples, share: float) -> Floats:
    """Return for each token the weight of drawing the window that starts there. They add up to `share`."""
    starts = np.arange(len(examples.words))
    stops = np.minimum(starts + WINDOW_LENGTH, len(starts))
    has_name = sums(examples.targets.sum(axis=1), starts, stops).clip(max=1)
    fits = stops < len(starts)
    weights = (BASE_WINDOW_WEIGHT + has_name) * fits
    return share * weights / weights.sum()


def _dropped_out(examples: Examples, tokens: Ints, rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the inputs of windows × tokens after dropout, and which tokens keep their spelling."""
    draw = np.where(examples.is_content_word[tokens], rng.random(tokens.shape), 1)
    dropped_window = rng.random((len(tokens), 1)) < WINDOW_DROPOUT
    inputs = torch.from_numpy(examples.inputs[tokens]).float()
    inputs[..., :KNOWLEDGE_COLUMNS] *= torch.from_numpy(draw > KNOWLEDGE_DROPOUT)[..., None]
    keeps_spelling = ((draw < SPELLING_DROPOUT[0]) | (draw > SPELLING_DROPOUT[1])) & ~dropped_window
    return inputs, torch.from_numpy(keeps_spelling)[..., None]


def _loss(logits: torch.Tensor, examples: Examples, tokens: Ints) -> torch.Tensor:
    """Return the cross-entropy for each window, summed over the spans that hold no unknown token."""
    firsts = tokens[:, : 1 - LONGEST_NAME]
    is_names_length = torch.from_numpy(examples.lengths[firsts])[..., None] == torch.arange(1, LONGEST_NAME + 1)
    targets = is_names_length * torch.from_numpy(examples.targets[firsts])[..., None]
    unknown_in_span = torch.from_numpy(examples.unknown[tokens]).unfold(1, LONGEST_NAME, 1).cumsum(3)
    weights = (unknown_in_span == 0).float()
    return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / len(tokens)


def train(examples: Examples, weights: Floats, steps: int) -> Network:
    """Return a network fitted to windows of tokens that are drawn by `weights`."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    vocabulary, word = numbered(examples.words)
    buckets = torch.from_numpy(pieces(vocabulary))
    network = Network(examples.inputs.shape[1])
    dense = [parameter for name, parameter in network.named_parameters() if name != "pieces.weight"]
    optimiser = torch.optim.AdamW(
        [{"params": dense}, {"params": network.pieces.parameters(), "weight_decay": PIECE_WEIGHT_DECAY}], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [LEARNING_RATE, PIECE_LEARNING_RATE], total_steps=steps, pct_start=WARM_UP_SHARE
    )
    for step, starts in enumerate(rng.choice(len(weights), (steps, BATCH_SIZE), p=weights / weights.sum())):
        tokens = starts[:, None] + np.arange(WINDOW_LENGTH)
        inputs, keeps_spelling = _dropped_out(examples, tokens, rng)
        distinct_words, rows = np.unique(word[tokens], return_inverse=True)
        embeddings = functional.embedding(torch.from_numpy(rows), network.embed(buckets[distinct_words]))
        logits = network(embeddings * keeps_spelling, inputs)
        loss = _loss(logits[:, LEFT_CONTEXT:], examples, tokens[:, LEFT_CONTEXT:])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(dense, MAX_GRADIENT_NORM)
        optimiser.step()
        schedule.step()
        if step % STEPS_PER_REPORT == 0:
            print(step, f"{loss.item():.2f}", flush=True)
    return network


def load_examples(corpora: Path, teachers: Path, without: list[str]) -> tuple[Examples, Floats]:
    """Return the examples of the teachers and of all editions but `without`, and their `window_weights`."""
    parts, weights = [], []
    for name, share in (TEACHER_SHARES | EDITION_SHARES).items():
        if name not in without:
            by_teacher = name in TEACHER_SHARES
            path = teachers / f"{name}.jsonl" if by_teacher else edition_path(corpora, name)
            parts.append(make_examples(read_records(path), by_teacher))
            weights.append(window_weights(parts[-1], share))
    return Examples.concatenate(parts), np.concatenate(weights)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("teachers", type=Path, help="the folder with en.jsonl, de.jsonl and fr.jsonl")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--without", nargs="*", default=[], choices=EDITION_SHARES, help="to measure on an edition")
    args = parser.parse_args()
    network = train(*load_examples(args.corpora, args.teachers, args.without), args.steps)
    write_arrays(output_path(args.out, "priors", "network.npz"), network.arrays())


if __name__ == "__main__":
    main()
