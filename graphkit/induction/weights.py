"""The default rule's weights, as `benchmarks/induction.py SHARED fit` prints them.

They were fitted on English nouns with Spanish and Swahili translations. No language needs weights of its own.
"""

from graphkit.induction.evidence import Weights

DISAMBIGUATION: Weights = {
    ("prior", "pair"): {"share": 0.9},
    ("own", "pair"): {
        "near": 0.15,
        "form": 0.63,
        "left": 0.24,
        "second left": 0.19,
        "second right": 0.14,
        "left ending": 0.13,
        "right ending": 0.11,
        "right beginning": 0.14,
    },
    ("own", "equivalent"): {"sentence": 0.16, "near": 0.14},
}
SELECTION: Weights = {
    ("prior", "pair"): {"share": 0.73},
    ("own", "pair"): {
        "near": 0.04,
        "form": 0.56,
        "left": 0.07,
        "second right": 0.07,
        "left ending": 0.11,
        "right ending": 0.06,
        "right beginning": 0.12,
    },
    ("own", "equivalent"): {"sentence": 0.03, "near": 0.06},
    ("translated", "pair"): {
        "near": 0.07,
        "left": 0.24,
        "right": 0.08,
        "second left": 0.2,
        "right beginning": 0.19,
    },
    ("translated", "equivalent"): {
        "sentence": 0.17,
        "left": 0.16,
        "right": 0.23,
        "second left": 0.11,
        "second right": 0.13,
        "left ending": 0.16,
        "right beginning": 0.08,
    },
    ("translated", "ending"): {
        "left": 0.23,
        "left ending": 0.5,
        "right ending": 0.17,
        "right beginning": 0.21,
    },
}
