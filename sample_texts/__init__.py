"""Sample texts, installed as `annotator.sample_texts`."""
