"""Do confidences mean what they say? Tables have `confidence` and `right`."""

from pathlib import Path

import polars as pl


def _bins(answers: pl.DataFrame) -> pl.DataFrame:
    tenth = (pl.col("confidence") * 10).floor().clip(0, 9).alias("bin")
    return answers.group_by(tenth).agg(pl.col("confidence", "right").mean(), pl.len()).sort("bin")


def calibration_error(answers: pl.DataFrame) -> float:
    """The expected calibration error, over ten bins of equal width."""
    gap = (pl.col("confidence") - pl.col("right")).abs()
    return _bins(answers).select((gap * pl.col("len")).sum() / answers.height).item()


def plot_calibration(sets: dict[str, pl.DataFrame], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(4.8, 4.4), layout="tight").subplots()
    axes.plot([0, 1], [0, 1], color="lightgrey")
    for label, answers in sets.items():
        bins = _bins(answers).filter(pl.col("len") >= 20)
        axes.plot(
            bins["confidence"], bins["right"], "o-", label=f"{label} ({calibration_error(answers):.3f})"
        )
    axes.set(title=title, xlabel="Confidence", ylabel="Share right", xlim=(0, 1), ylim=(0, 1))
    axes.legend(title="Data (expected calibration error)", fontsize=8, title_fontsize=8, loc="upper left")
    axes.figure.savefig(path, dpi=100)
