"""Draw speed against accuracy, from what throughput.py and accuracy.py saved."""

import argparse
import json
from pathlib import Path

import harness
import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from systems import GENELINK, LEAN_GILDA, PAPERS

_IMAGE = Path(__file__).parents[1] / "docs" / "images" / "speed-accuracy.svg"
_OURS, _PAPERS, _OTHERS = "#0b6e4f", "#3d7ea6", "#666666"


def read(path):
    if not path.exists():
        raise SystemExit(f"{path} is missing. Run {path.stem}.py first.")
    return json.loads(path.read_text(encoding="utf-8"))


def draw(speeds, scores):
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", ylim=(0, 100), ylabel="F1 on BC2GN, 95% interval")
    axes.set_xlabel("Abstracts a second on one core, once started")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(x=0.15)
    axes.grid(alpha=0.25)
    for system, speed in speeds.items():
        if system == LEAN_GILDA:
            continue
        rate = speed["started_rate"] or speed["rate"]
        color = _OURS if system == GENELINK else _PAPERS if system in PAPERS else _OTHERS
        label = {"textcoords": "offset points", "color": color, "fontsize": 9}
        if system not in scores:
            axes.axvline(rate, color=color, linestyle=":")
            axes.annotate(f"{system}\n(speed only)", (rate, 5), (5, 0), **label)
            continue
        f1, (low, high) = scores[system]["f1"], scores[system]["interval"]
        axes.errorbar(rate, f1, [[f1 - low], [high - f1]], fmt="o", color=color, capsize=3)
        # The papers' pipelines lie close to genelink, so their labels go below, and narrow.
        height, offset, edge = (low, -5, "top") if system in PAPERS else (high, 5, "bottom")
        name = system.replace(" + ", "\n+ ")
        axes.annotate(name, (rate, height), (0, offset), ha="center", va=edge, **label)
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=harness.RESULTS, help="their JSON files")
    parser.add_argument("--output", type=Path, default=_IMAGE)
    args = parser.parse_args()
    speed, accuracy = (read(args.results / f"{name}.json") for name in ("throughput", "accuracy"))
    if speed["genelink"] != accuracy["genelink"]:
        raise SystemExit(
            f"The speeds are of {speed['genelink']} and the scores of {accuracy['genelink']}. "
            "Run the older benchmark again."
        )
    # The same results then give the same small file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "genelink"})
    figure = draw(speed["systems"], accuracy["systems"])
    figure.savefig(args.output, metadata={"Date": None, "Creator": None})
    print(f"Saved {args.output}.")


if __name__ == "__main__":
    main()
