"""What the running command asked for, and what the running notebook has used so far."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annovec.report.claims import Claim


@dataclass
class Session:
    """`annovec run` makes one for each notebook. A notebook that is run by hand has the default one."""

    mode: str = "by hand"
    """Or "train", "resume" or "redraw". All but "train" read stored results, and only "train" and "resume" write."""
    rehearsal: bool = False
    """Cells run to check their settings and to declare their steps, and nothing is computed."""
    notebook: Path | None = None
    given: dict[str, Any] = field(default_factory=dict)
    named: dict[str, Path] = field(default_factory=dict)
    """The notebooks of the command. They are taken in place of the packaged ones."""
    earlier: dict[str, dict[str, Path]] = field(default_factory=dict)
    """For each page of the report that came from a user's file, the notebooks of the command that made it."""
    folder: Path | None = None
    before: Path | None = None
    """A copy of the stored results as the command found them."""
    planned: list[Any] = field(default_factory=list)
    """The jobs whose results any page of the report asks for."""

    files: dict[str, str] = field(default_factory=dict)
    """The checksums of users' files by name. They stand in for a file that a redraw does not have."""
    runs: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each status, such as "new", "reused" or "missing", the name of each run by its recipe."""
    moved: dict[str, float] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    models: dict[str, None] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)

    lacking: bool = False
    """A cell has gone without its results, so later cells may fail for want of its variables."""


current = Session()
