"""Rebuilds `resources/priors`, in four commands: `usage`, `words`, `teacher` and `train`.

The first two write tables of words, which are inputs of the network. `teacher` labels the `passages` with published
taggers. `train` fits the `network` to `examples`, which are made of cleaned `labels` and their `soft_labels`.

The named numbers in these modules are those that the shipped files were built with. Unless a comment gives a reason,
they are guesses: no comparison with other values is on record.
"""
