"""The shipped prior, context vectors, the CRF, their weighted compound, and the ranker that corrects it."""

CLASSIFIERS = {
    "prior": "What the program learned from other books",
    "vectors": "Context vectors: words used like the reference terms",
    "crf": "Conditional random field: where names begin and end",
    "ranker": "Ranker: corrects the others from your answers",
}
