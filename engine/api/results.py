"""The results of the Python API. Each prints as the command line does, and turns into a DataFrame."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.api.arguments import PathLike
from engine.core.curve import Array
from engine.core.language.phrases import tr
from engine.diagnosis import result as diagnosis
from engine.endurance import result as endurance
from engine.learning.validation import verdicts
from engine.presentation.json_output.diagnosis import diagnosis_json
from engine.presentation.json_output.training import evaluation_json
from engine.presentation.json_output.trend import trend_json
from engine.presentation.reports import results as spreadsheet
from engine.presentation.reports.summaries import diagnosis_text, evaluation_text, training_text
from engine.presentation.trend.text import summary_text
from engine.records.model_file import save_model

if TYPE_CHECKING:
    from pandas import DataFrame

    from engine.learning import model as learning


def _frame(data: Any) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(data)


class _FromJson:
    """A result whose attributes are the keys of the command line's JSON."""

    def __init__(self, values: dict[str, Any], text: str) -> None:
        self._values, self._text = values, text
        vars(self).update(values)

    def to_dict(self) -> dict[str, Any]:
        """Return the same values as the command line gives with --json."""
        return dict(self._values)

    def __repr__(self) -> str:
        return self._text


class Diagnosis(_FromJson):
    """The verdict on one recording.

    Attributes:
        verdict: "fault", "healthy", "inconclusive", "unfamiliar", "bad_signal" or "error".
        location: Of a fault: "outer", "inner", "element", "cage" or "combined". Otherwise None.
        finding: Of an inconclusive verdict: "nothing_found", "suspect" or "cannot_tell". Otherwise None.
        confidence: From 0 to 1, with a fault or a healthy verdict.
        reason, action: What was seen, and what to do next. `to_dict` lists the other attributes.

    Example:
        >>> bearinglab.diagnose(bearinglab.simulate("healthy"), "6205").finding
        'nothing_found'
    """

    verdict: str
    location: str | None

    def __init__(self, found: diagnosis.Diagnosis) -> None:
        super().__init__(diagnosis_json(found), diagnosis_text(found))
        self._found = found

    def to_frame(self) -> "DataFrame":
        """Return one row, with the columns of the program's spreadsheet."""
        return Diagnoses([self]).to_frame()

    def _row(self) -> dict[str, object]:
        cells = zip(spreadsheet.COLUMNS, spreadsheet.row(self._found, ""), strict=True)
        return {column.title: getattr(cell, "value", cell) for column, cell in cells}


class Diagnoses(list[Diagnosis]):
    """A list with a `Diagnosis` for each recording, in order.

    Example:
        >>> two = bearinglab.diagnose([bearinglab.simulate("inner"), bearinglab.simulate("outer")], "6205")
        >>> two.to_frame()["location"].tolist()
        ['inner', 'outer']
    """

    def to_frame(self) -> "DataFrame":
        """Return a row for each recording, with the columns of the program's spreadsheet."""
        return _frame([each._row() for each in self])

    def __repr__(self) -> str:
        return "\n".join(repr(each).partition("\n")[0] for each in self)


@dataclass(frozen=True, eq=False, repr=False)
class EnvelopeSpectrum:
    """A squared envelope spectrum.

    Attributes:
        hz, level: The frequencies, and the power at each in multiples of the noise floor.
        band_hz: The band that was demodulated.
        shaft_hz: The shaft's speed as it was measured, or None.
        fault_frequencies: In Hz, by location. It is empty without a bearing and a speed.

    Example:
        >>> list(bearinglab.envelope_spectrum(bearinglab.simulate("outer")).to_frame())
        ['hz', 'level', 'order']
    """

    hz: Array
    level: Array
    band_hz: tuple[float, float]
    shaft_hz: float | None
    fault_frequencies: dict[str, float]

    def to_frame(self) -> "DataFrame":
        """Return a row for each line, with its order where the speed is known."""
        orders = {"order": self.hz / self.shaft_hz} if self.shaft_hz else {}
        return _frame({"hz": self.hz, "level": self.level, **orders})

    def __repr__(self) -> str:
        return tr(
            "The envelope spectrum of {low:,.0f} to {high:,.0f} Hz has its tallest line at {hz:.1f} Hz.",
            low=self.band_hz[0],
            high=self.band_hz[1],
            hz=float(self.hz[self.level.argmax()]),
        )


class Model:
    """A trained model. Printing it gives its fitness for use, and its scores on held-out data.

    Attributes:
        classes: Its labels.
        counts: Its verdicts on held-out recordings, as in `Evaluation`. None for a model from before 0.2.3.

    Example:
        >>> list(model.to_frame())
        ['split', 'accuracy', 'windows']
    """

    def __init__(self, trained: "learning.Model", seconds: float | None = None) -> None:
        self.trained, self._seconds = trained, seconds
        self.classes = [each.label for each in trained.card.classes]
        self.counts = trained.card.held_out.counts if trained.card.held_out else None

    def save(self, path: PathLike) -> None:
        """Write a .blmodel file, which the window and the command line open too."""
        save_model(self.trained, Path(path))

    def to_frame(self) -> "DataFrame":
        """Return a row for each score on held-out windows."""
        scores = self.trained.card.scores
        return _frame(
            [
                {"split": each.split, "accuracy": each.accuracy, "windows": each.support.sum()}
                for each in scores
            ]
        )

    def __repr__(self) -> str:
        return training_text(self.trained.card, self._seconds)


class Evaluation(_FromJson):
    """How a model's final verdicts compare with the labels.

    Attributes:
        counts: The recordings that were "right", "missed", "false_alarms", "wrong_place" and "undecided".
        trained_on: How many of them the model was trained on, which flatter it.

    Example:
        >>> labelled = [(bearinglab.simulate("outer", seed=8), "outer")]
        >>> bearinglab.evaluate(model, labelled).to_frame()["outcome"][0]
        'right'
    """

    def __init__(self, found: verdicts.Evaluation) -> None:
        super().__init__(evaluation_json(found), evaluation_text(found))

    def to_frame(self) -> "DataFrame":
        """Return a row for each recording."""
        return _frame(self._values["recordings"])


class Trend(_FromJson):
    """An endurance run, judged by its channel of most concern.

    Attributes:
        onset: The name of the file in which the damage began, or None.
        location, state, severity, reason, action: As on the command line.
        channels: The same for each channel.

    Example:
        >>> run.to_frame()["state"].iloc[-1]
        'alarm'
    """

    def __init__(self, found: endurance.Trend) -> None:
        super().__init__(trend_json(found), "\n".join(map(summary_text, found.channels)))

    def to_frame(self) -> "DataFrame":
        """Return a row for each channel of each file, with its levels and its state."""
        return _frame(self._values["recordings"])
