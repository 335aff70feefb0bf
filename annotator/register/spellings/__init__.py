"""Grouping the spellings of one name.

`inventory` lists the distinct spellings with their `normal_forms`, `blocking` picks the pairs to compare, `likeness`
scores them by their `pair_features`, and `grouping` joins them.

The regression's weights are learned. A number marked "by hand" was set by hand, with the corpora of
`benchmarks/register.py` in view.
"""
