"""The outcome of the self-test, as text and as a report."""

from dataclasses import dataclass
from datetime import datetime

from engine.core.language.phrases import Text, phrase, tr
from engine.presentation.reports.content import (
    Answer,
    Column,
    Facts,
    Heading,
    Letterhead,
    Report,
    Table,
    Toned,
    moment,
)


@dataclass(frozen=True)
class Check:
    name: Text
    passed: bool
    detail: Text  # what was measured, or what went wrong
    seconds: float


@dataclass(frozen=True)
class SelfTest:
    date: datetime
    system: dict[Text, Text]
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def headline(self) -> str:
        failed, total = sum(not check.passed for check in self.checks), len(self.checks)
        if failed:
            return tr("{failed} of {total} checks failed.", failed=failed, total=total)
        return tr("All {total} checks passed.", total=total)

    def as_text(self) -> str:
        title = tr("Self-test of {date}", date=moment(self.date))
        system = [f"{name}: {value}" for name, value in self.facts()]
        checks = [
            f"{tr('ok') if each.passed else tr('FAILED'):6}  {each.name}: {each.detail}"
            for each in self.checks
        ]
        return "\n".join([title, *system, "", *checks, "", self.headline])

    def report(self, letterhead: Letterhead) -> Report:
        results = {True: Toned(phrase("Passed"), "good"), False: Toned(phrase("Failed"), "danger")}
        columns = [Column(phrase("Check")), Column(phrase("Result")), Column(phrase("Detail"))]
        rows = [(check.name, results[check.passed], check.detail) for check in self.checks]
        meaning = (
            tr(
                "The program computes, reads, stores and reports correctly on this computer. All recordings "
                "in this test are simulated, so it says nothing about a sensor or a bench."
            )
            if self.passed
            else tr("Do not rely on this installation. Install it again and repeat the test.")
        )
        blocks = (
            Answer("good" if self.passed else "danger", self.headline, [(tr("What this means"), meaning)]),
            Heading(tr("Installation")),
            Facts(self.facts()),
            Heading(tr("Checks")),
            Table(columns, rows, "Checks"),  # not shown
        )
        return Report(tr("Installation self-test"), letterhead, blocks, created=self.date)

    def facts(self) -> list[tuple[str, str]]:
        return [(str(name), str(value)) for name, value in self.system.items()]
