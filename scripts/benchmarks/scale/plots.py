"""Draws every cost against size, as one SVG file of small charts."""

import math
from html import escape
from pathlib import Path

COLUMNS, WIDTH, HEIGHT = 4, 270, 150
LEFT, TOP, ACROSS, DOWN = 35, 45, 200, 75

Points = list[tuple[float, float]]


def write(path: Path, results: dict[int, dict[str, float]]) -> None:
    charts: dict[str, Points] = {}
    for size, figures in results.items():
        for name, value in figures.items():
            charts.setdefault(name, []).append((size, value))
    drawn = "".join(_chart(place, *chart) for place, chart in enumerate(charts.items()))
    box = f"0 0 {COLUMNS * WIDTH} {math.ceil(len(charts) / COLUMNS) * HEIGHT}"
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-family="sans-serif" '
        f'font-size="10" text-anchor="middle"><rect width="100%" height="100%" fill="#fff"/>'
        f"{drawn}</svg>\n"
    )


def _chart(place: int, title: str, points: Points) -> str:
    """Across is logarithmic. Up is linear, from 0."""
    logs, highest = [math.log(max(x, 1)) for x, _ in points], max(y for _, y in points) or 1
    xs = [LEFT + ACROSS * (each - logs[0]) / (logs[-1] - logs[0] or 1) for each in logs]
    ys = [TOP + DOWN * (1 - y / highest) for _, y in points]
    line = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
    marks = "".join(
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.5" fill="#176"/>'
        f'<text x="{x:.0f}" y="{y - 7:.0f}">{value:,.{0 if value >= 100 else 1}f}</text>'
        f'<text x="{x:.0f}" y="{TOP + DOWN + 14}" fill="#666">{at:,.0f}</text>'
        for x, y, (at, value) in zip(xs, ys, points, strict=True)
    )
    return (
        f'\n<g transform="translate({place % COLUMNS * WIDTH} {place // COLUMNS * HEIGHT})">'
        f'<text x="{WIDTH / 2}" y="18" font-weight="bold">{escape(title)}</text>'
        f'<path d="M{LEFT} {TOP + DOWN}h{ACROSS}" stroke="#bbb"/>'
        f'<polyline points="{line}" fill="none" stroke="#176" stroke-width="1.5"/>{marks}</g>'
    )
