"""A measured figure beside its peer's, as one row of a Markdown table."""

from dataclasses import dataclass

_ROW = "| {:<52} | {:>9} | {:<22} | {:<18} | {:<3} |"
HEADER = "\n".join(
    [
        _ROW.format("Measure", "Hushfind", "Peer", "Target", "Met"),
        _ROW.replace(":", ":-").format("", ":", "", "", ""),
    ]
)


@dataclass
class Figure:
    """What Hushfind and a peer scored on one measure, with the bound that Hushfind must keep."""

    measure: str
    ours: float
    peer: str = ""
    theirs: float = 0
    decimals: int = 0
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.ours >= self.at_least
        return high_enough and (self.at_most is None or self.ours <= self.at_most)

    def row(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = ", ".join(f"{k} {self._format(v)}" for k, v in bounds.items() if v is not None)
        verdict = target and ("yes" if self.met else "NO")
        peer = f"{self.peer} {self._format(self.theirs)}" if self.peer else ""
        return _ROW.format(self.measure, self._format(self.ours), peer, target, verdict)

    def _format(self, value: float) -> str:
        return f"{value:,.{self.decimals}f}"
