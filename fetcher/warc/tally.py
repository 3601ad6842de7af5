"""What became of an archive's records. Each is counted once."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    """Counts by outcome, and by the reason for leaving out, with the first example of each."""

    records: int = 0
    stored: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    """What a stored capture lacks, such as an attachment that could not be read."""
    examples: dict[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """A message for each file that was not read to its end."""

    def leave_out(self, reason: str, url: str = "") -> None:
        """Count a record that is not stored."""
        self.left_out[reason] += 1
        self.examples.setdefault(reason, url)

    def note(self, reason: str, url: str) -> None:
        """Count something that a stored capture lacks."""
        self.notes[reason] += 1
        self.examples.setdefault(reason, url)
