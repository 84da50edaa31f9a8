"""The default rule's weights, as `benchmarks/induction.py SHARED fit` prints them.

One set serves every language. It was fitted on Spanish, German and Swahili, inside the first nine tenths.
"""

from graphkit.induction.evidence import Weights

DISAMBIGUATION: Weights = {
    ("prior", "pair"): {"share": 0.88, "rarity": -0.88},
    ("own", "pair"): {
        "sentence": 0.2,
        "near": 0.23,
        "form": 0.55,
        "left": 0.24,
        "right": 0.18,
        "second left": 0.18,
        "second right": 0.14,
        "left ending": 0.14,
        "right beginning": 0.12,
    },
    ("own", "equivalent"): {"sentence": 0.14, "near": 0.22},
}
SELECTION: Weights = {
    ("prior", "pair"): {"share": 0.79, "rarity": -0.99},
    ("own", "pair"): {
        "sentence": 0.22,
        "near": 0.12,
        "form": 0.52,
        "left": 0.1,
        "right": 0.07,
        "second left": 0.05,
        "second right": 0.08,
        "left ending": 0.1,
        "right beginning": 0.09,
    },
    ("own", "equivalent"): {"sentence": 0.03, "near": 0.15},
    ("translated", "pair"): {
        "sentence": 0.01,
        "near": 0.07,
        "right": 0.15,
        "second left": 0.12,
        "second right": 0.09,
        "left ending": 0.15,
    },
    ("translated", "equivalent"): {
        "sentence": 0.16,
        "near": 0.18,
        "left": 0.31,
        "right": 0.2,
        "second left": 0.17,
        "second right": 0.06,
        "left ending": 0.12,
        "right beginning": 0.13,
    },
    ("translated", "last letter"): {
        "left": 0.17,
        "right": 0.12,
        "second left": 0.1,
        "left ending": 0.19,
        "right ending": 0.3,
    },
    ("translated", "ending"): {"left": 0.21, "second left": 0.16, "second right": 0.1, "left ending": 0.1},
    ("translated", "beginning"): {
        "right": 0.12,
        "second right": 0.08,
        "left ending": 0.11,
        "right beginning": 0.08,
    },
}
