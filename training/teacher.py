"""Label public-domain volumes by machine, for the priors to learn from.

    python -m training.teacher CORPORA en OUT/en.jsonl --words 700000

English needs `torch` and `transformers`; German and French need spaCy with the models named below.
"""

import argparse
import json
import lzma
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

# The sources whose licence allows training, and how much of the labelled text each supplies.
SOURCES = {
    "en": {
        "eebo": 5,
        "ecco": 4,
        "evans": 2,
        "philtrans": 2,
        "docsouth-neh": 1,
        "docsouth-fpn": 1,
        "eltec": 1,
        "nlsindia": 1,
    },
    "de": {"dta": 8, "dingler": 1, "gerdracor": 1},
    "fr": {"gallica": 4, "mazarinades": 1, "roman18": 2, "eltec": 2},
    "la": {"camena": 1},
}
SPACY_MODELS = {"de": "de_core_news_lg", "fr": "fr_core_news_md"}
LABELS = {"LOC": "place", "PER": "person", "ORG": "org"}
WORD = re.compile(r"[^\W\d_]+")
SENTENCE = re.compile(r"\S.{100,260}?[a-z]{3}[.;:!?](?=\s)|\S.{0,300}(?=\s|$)", re.DOTALL)

Entities = list[tuple[int, int, str]]
Tagger = Callable[[list[str]], list[Entities]]


def volumes(corpora: Path, language: str, source: str) -> Iterator[str]:
    """The bodies of the volumes that may be trained on."""
    with lzma.open(corpora / "dating" / f"{language}-{source}.jsonl.xz", "rt", encoding="utf-8") as lines:
        yield from (volume["body"] for volume in map(json.loads, lines) if volume["split"] == "train")


def modernised(text: str) -> str:
    """The text in the letters that the teachers know."""
    text = re.sub(r"(?<=\w)[-¬]\n(?=[a-zſ])", "", text).replace("ſ", "s").replace("ꝛ", "r")
    for vowel, umlaut in zip("aouAOU", "äöüÄÖÜ", strict=True):
        text = text.replace(vowel + "\u0364", umlaut)
    return " ".join(text.split())


def rich_passages(bodies: list[str], words: int) -> list[str]:
    """Passages with many words that are seldom written in lower case, from as many volumes as can be."""
    books = [[modernised(passage) for passage in body.split("\n\n\n")] for body in bodies]
    counts = Counter(word for book in books for passage in book[::2] for word in WORD.findall(passage))

    def richness(passage: str) -> float:
        found = WORD.findall(passage)
        names = {word for word in found if word.istitle() and len(word) > 3 and not counts[word.lower()]}
        return min(0.07, len(names) / (len(found) + 100))  # beyond that it is a list, not prose

    shuffle = random.Random(0)
    ranked = [
        (richness(passage) * shuffle.uniform(0.6, 1) * 0.7**rank, passage)
        for book in books
        for rank, passage in enumerate(sorted(book, key=richness, reverse=True))
    ]
    chosen = []
    for _, passage in sorted(ranked, reverse=True):
        if words > 0:
            chosen.append(passage)
            words -= len(passage.split())
    return chosen


def bert() -> Tagger:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    name = "dslim/bert-base-NER"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForTokenClassification.from_pretrained(name).to(torch.bfloat16).eval()

    def tag_batch(sentences: list[str]) -> Iterator[Entities]:
        batch = tokenizer(sentences, padding=True, pad_to_multiple_of=4, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            best = model(**batch).logits.argmax(-1).tolist()
        for row, tags in enumerate(best):
            entities: Entities = []
            previous = ""
            for word in sorted(set(batch.word_ids(row)) - {None}):
                edge, _, kind = model.config.id2label[tags[batch.word_to_tokens(row, word).start]].partition("-")
                start, end = batch.word_to_chars(row, word)
                if kind and edge == "I" and kind == previous:
                    start = entities.pop()[0]
                if kind:
                    entities.append((start, end, kind))
                previous = kind
            yield entities

    def tag(sentences: list[str]) -> list[Entities]:
        order = sorted(range(len(sentences)), key=lambda index: len(tokenizer.tokenize(sentences[index])))
        found: dict[int, Entities] = {}
        for first in range(0, len(order), 16):
            indices = order[first : first + 16]
            found.update(zip(indices, tag_batch([sentences[index] for index in indices]), strict=True))
        return [found[index] for index in range(len(sentences))]

    return tag


def spacy_tagger(language: str) -> Tagger:
    import spacy

    nlp = spacy.load(SPACY_MODELS[language], enable=["ner"])
    return lambda sentences: [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(sentences)]


def labelled(passages: list[str], tag: Tagger) -> Iterator[tuple[str, list[dict[str, int | str]]]]:
    sentences = [list(SENTENCE.finditer(passage)) for passage in passages]
    tagged = iter(tag([sentence[0] for passage in sentences for sentence in passage]))
    for text, passage in zip(passages, sentences, strict=True):
        entities = [
            {"start": sentence.start() + start, "end": sentence.start() + end, "label": LABELS[kind]}
            for sentence in passage
            for start, end, kind in next(tagged)
            if kind in LABELS
        ]
        yield text, entities


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("language", choices=["en", *SPACY_MODELS])
    parser.add_argument("out", type=Path)
    parser.add_argument("--words", type=int, default=700_000)
    args = parser.parse_args()
    shares = SOURCES[args.language]
    passages = [
        passage
        for source, share in shares.items()
        for passage in rich_passages(
            list(volumes(args.corpora, args.language, source)), args.words * share // sum(shares.values())
        )
    ]
    random.Random(0).shuffle(passages)
    tag = bert() if args.language == "en" else spacy_tagger(args.language)
    with args.out.open("w", encoding="utf-8") as out:
        for first in range(0, len(passages), 10):
            for text, entities in labelled(passages[first : first + 10], tag):
                print(json.dumps({"lang": args.language, "text": text, "entities": entities}), file=out, flush=True)


if __name__ == "__main__":
    main()
