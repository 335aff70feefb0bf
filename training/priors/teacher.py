"""Label passages of printed books with a published tagger, the teacher, for the network to learn from.

python -m training.priors.teacher CORPORA en TEACHERS/en.jsonl --words 1000000
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from training.corpora import Record
from training.priors.passages import choose_passages

BERT_MODEL = "dslim/bert-base-NER"
# The English one supplies only word vectors: its teacher is BERT.
SPACY_MODELS = {"de": "de_core_news_lg", "en": "en_core_web_lg", "fr": "fr_core_news_md"}
LABELS = {"LOC": "place", "PER": "person", "ORG": "org"}
# About 100 to 300 characters that end at a sentence's end if they can, and else at a space.
SENTENCE = re.compile(r"\S.{100,260}?[a-z]{3}[.;:!?](?=\s)|\S.{0,300}(?=\s|$)", re.DOTALL)
SENTENCES_PER_BATCH = 16
PASSAGES_PER_BATCH = 10

Entities = list[tuple[int, int, str]]  # start, end and the teacher's label
Tagger = Callable[[list[str]], list[Entities]]


def bert_tagger() -> Tagger:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BERT_MODEL)
    model = AutoModelForTokenClassification.from_pretrained(BERT_MODEL).to(torch.bfloat16).eval()

    def tag_batch(sentences: list[str]) -> Iterator[Entities]:
        batch = tokenizer(sentences, padding=True, pad_to_multiple_of=4, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            best = model(**batch).logits.argmax(-1).tolist()
        for row, tags in enumerate(best):
            entities: Entities = []
            previous = ""
            for word in sorted(set(batch.word_ids(row)) - {None}):
                first_token = batch.word_to_tokens(row, word).start
                prefix, _, kind = model.config.id2label[tags[first_token]].partition("-")
                start, end = batch.word_to_chars(row, word)
                if kind and prefix == "I" and kind == previous:
                    start = entities.pop()[0]
                if kind:
                    entities.append((start, end, kind))
                previous = kind
            yield entities

    def tag(sentences: list[str]) -> list[Entities]:
        # Sentences of like length share a batch, which then needs little padding.
        order = sorted(range(len(sentences)), key=lambda index: len(tokenizer.tokenize(sentences[index])))
        found: dict[int, Entities] = {}
        for first in range(0, len(order), SENTENCES_PER_BATCH):
            indices = order[first : first + SENTENCES_PER_BATCH]
            found.update(zip(indices, tag_batch([sentences[index] for index in indices]), strict=True))
        return [found[index] for index in range(len(sentences))]

    return tag


def spacy_tagger(language: str) -> Tagger:
    import spacy

    nlp = spacy.load(SPACY_MODELS[language], enable=["ner"])
    return lambda sentences: [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(sentences)]


def label_passages(passages: list[str], language: str, tag: Tagger) -> Iterator[Record]:
    """Yield a record for each passage, in the form of an edition's."""
    sentences = [list(SENTENCE.finditer(passage)) for passage in passages]
    tagged = iter(tag([sentence[0] for passage in sentences for sentence in passage]))
    for text, passage in zip(passages, sentences, strict=True):
        entities = [
            {"start": sentence.start() + start, "end": sentence.start() + end, "label": LABELS[kind]}
            for sentence in passage
            for start, end, kind in next(tagged)
            if kind in LABELS
        ]
        yield {"lang": language, "text": text, "entities": entities}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("language", choices=SPACY_MODELS)
    parser.add_argument("out", type=Path, help="the file of JSON lines to write")
    parser.add_argument("--words", type=int, default=700_000)
    args = parser.parse_args()
    passages = choose_passages(args.corpora, args.language, args.words)
    tag = bert_tagger() if args.language == "en" else spacy_tagger(args.language)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    with args.out.open("w", encoding="utf-8") as out:
        for first in range(0, len(passages), PASSAGES_PER_BATCH):
            for record in label_passages(passages[first : first + PASSAGES_PER_BATCH], args.language, tag):
                print(json.dumps(record), file=out, flush=True)


if __name__ == "__main__":
    main()
