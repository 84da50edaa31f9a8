"""The default rule's weights, as `benchmarks/induction.py SHARED fit` prints them.

One set serves every language. It was fitted on Spanish, German and Swahili, inside the first nine tenths.
"""

from graphkit.induction.evidence import Weights

DISAMBIGUATION: Weights = {
    ("prior", "pair"): {"share": 0.84, "rarity": -0.98},
    ("own", "pair"): {
        "near": 0.14,
        "form": 0.55,
        "left": 0.25,
        "right": 0.18,
        "second left": 0.18,
        "second right": 0.14,
        "left ending": 0.13,
        "right beginning": 0.13,
    },
    ("own", "equivalent"): {"sentence": 0.17, "near": 0.22},
}
SELECTION: Weights = {
    ("prior", "pair"): {"share": 0.75, "rarity": -1.07},
    ("own", "pair"): {
        "near": 0.07,
        "form": 0.52,
        "left": 0.11,
        "right": 0.07,
        "second left": 0.05,
        "second right": 0.08,
        "left ending": 0.1,
        "right beginning": 0.09,
    },
    ("own", "equivalent"): {"sentence": 0.06, "near": 0.15},
    ("translated", "pair"): {
        "near": 0.04,
        "right": 0.15,
        "second left": 0.12,
        "second right": 0.09,
        "left ending": 0.15,
    },
    ("translated", "equivalent"): {
        "sentence": 0.16,
        "near": 0.18,
        "left": 0.32,
        "right": 0.2,
        "second left": 0.17,
        "second right": 0.06,
        "left ending": 0.12,
        "right beginning": 0.13,
    },
    ("translated", "last letter"): {
        "left": 0.17,
        "right": 0.12,
        "second left": 0.09,
        "left ending": 0.19,
        "right ending": 0.29,
    },
    ("translated", "ending"): {
        "left": 0.21,
        "second left": 0.17,
        "second right": 0.1,
        "left ending": 0.1,
        "right ending": 0.0,
    },
    ("translated", "beginning"): {
        "right": 0.13,
        "second right": 0.08,
        "left ending": 0.11,
        "right beginning": 0.08,
    },
}
