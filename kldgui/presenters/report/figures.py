"""The report's figures, as inline SVG."""

from collections.abc import Sequence
from html import escape

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a68b8", "#8c6d31")
_ROW, _TREE_WIDTH, _WIDTH = 26, 300, 860
_LONGEST_NAME = 64


def colour(cluster: int) -> str:
    return _COLOURS[cluster % len(_COLOURS)]


def tree_figure(tree: Tree, names: Sequence[str]) -> str:
    """The merges above the cut, and each cluster as a wedge from its top merge to its records."""
    heights = np.concatenate([np.zeros(tree.leaves), tree.linkage[:, 2]])
    across = 4 + (_TREE_WIDTH - 4) * (1 - heights / (heights.max() or 1))
    branches = tree.branches(len(names)).tolist()
    down = {node: _ROW * (place + 0.5) for place, node in enumerate(branches)}
    largest, shapes = tree.sizes[branches].max(), []
    for cluster, (node, name) in enumerate(zip(branches, names, strict=True)):
        y, half = down[node], 1.5 + 10 * (tree.sizes[node] / largest) ** 0.5
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        shapes.append(
            f'<path d="M{across[node]:.1f} {y}L{_TREE_WIDTH} {y - half:.1f}v{2 * half:.1f}z" '
            f'fill="{colour(cluster)}"/><text x="{_TREE_WIDTH + 10}" y="{y + 5}">{escape(short)} '
            f'<tspan class="quiet">{tree.sizes[node]:,}</tspan></text>'
        )
    for merge in range(tree.leaves - len(branches), tree.leaves - 1):
        node, (left, right) = tree.leaves + merge, tree.linkage[merge, :2].astype(int).tolist()
        down[node] = (down[left] + down[right]) / 2
        shapes.append(
            f'<path class="line" d="M{across[left]:.1f} {down[left]:.1f}H{across[node]:.1f}'
            f'V{down[right]:.1f}H{across[right]:.1f}"/>'
        )
    return _svg(_ROW * len(branches), "The tree of clusters", shapes)


def curve_figure(found: Ints) -> str:
    """Records included against records decided. `found` starts at 0."""
    left, top, width, height = 60, 12, _WIDTH - 100, 170
    read, most = len(found) - 1, max(int(found[-1]), 1)
    places = np.unique(np.linspace(0, read, 800).round().astype(int))
    points = " ".join(
        f"{left + width * x / read:.1f},{top + height * (1 - found[x] / most):.1f}" for x in places
    )
    bottom = top + height
    shapes = [
        f'<path class="line" d="M{left} {top}V{bottom}h{width}"/>',
        f'<polyline points="{points}" fill="none" stroke="{colour(0)}" stroke-width="2.5"/>',
        f'<g class="quiet" text-anchor="end"><text x="{left - 8}" y="{top + 5}">{most:,}</text>',
        f'<text x="{left - 8}" y="{bottom + 18}">0</text>',
        f'<text x="{left + width}" y="{bottom + 20}">{read:,} decided</text>',
        f'<text transform="translate({left - 12} {top + 55}) rotate(-90)">included</text></g>',
    ]
    return _svg(bottom + 28, "Records included against records decided", shapes)


def _svg(height: int, label: str, shapes: Sequence[str]) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{label}">{"".join(shapes)}</svg>'
