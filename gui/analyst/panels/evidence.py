"""The panel of spectral evidence under the analyst's choices. It changes no recorded verdict."""

from engine.core.language.phrases import paragraph, tr
from engine.diagnosis.result import Diagnosis
from engine.presentation.reports.content import Block, Heading, Text
from engine.presentation.reports.envelope import brief_table
from engine.presentation.wording.findings import headline_text, reason_text
from engine.presentation.wording.notices import say
from gui.analyst.session import AnalystSession
from gui.widgets.blocks_view import BlocksView


class EvidencePanel(BlocksView):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__()
        self._session = session
        self._shown: Diagnosis | None = None
        session.evidence_changed.connect(self._follow)

    def _follow(self) -> None:
        seen = None if self._session.outdated else self._session.seen
        if seen is not self._shown:
            self._shown = seen
            self.show_blocks(
                _blocks(seen, str(self._session.conditions()))
                if seen
                else [Text(tr("Not yet weighed with these choices."), True)]
            )


def _blocks(seen: Diagnosis, conditions: str) -> list[Block]:
    blocks: list[Block] = [
        Text(tr("By the lines in this view alone, with no model:"), muted=True),
        Heading(headline_text(seen.findings)),
        Text(reason_text(seen.findings)),
    ]
    if seen.evidence and seen.evidence.places:
        blocks.append(brief_table(seen.evidence))
    blocks.append(Text(conditions, muted=True))
    if measured := seen.measurement:
        values = measured.indicators
        levels = tr(
            "RMS {rms:.4g} {unit}, crest factor {crest:.2f}, kurtosis {kurtosis:.2f}.",
            rms=values.rms,
            unit=measured.unit or tr("(no unit)"),
            crest=values.crest_factor,
            kurtosis=values.kurtosis,
        )
        blocks.append(Text(paragraph([levels, say(*seen.remarks)]), muted=True))
    return blocks
