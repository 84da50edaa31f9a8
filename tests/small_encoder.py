"""A real encoder that is small enough for every test run. The multilingual one is 1.9 GB."""

from graphkit.encoders import Pretrained

MINILM = Pretrained(
    "the small English encoder",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ),
    91,
)
