"""What `Audit.check` returns."""

from fairwidgets.audit.gate.by_stratum import judge_by_stratum
from fairwidgets.audit.gate.judgement import Judgement
from fairwidgets.audit.gate.pooled import judge_pooled
from fairwidgets.audit.gate.scope import Scope
from fairwidgets.coordinator import Coordinator
from fairwidgets.text.blocks import Block, as_html, as_text


def judge(coordinator: Coordinator, scope: Scope, by: object) -> Judgement:
    return judge_pooled(scope) if by is None else judge_by_stratum(scope, str(by), coordinator)


class Check:
    """Whether an audit's gaps pass. It is true if they do, so `assert audit.check()` is a test.

    Attributes
    ----------
    verdict
        "outside" if any gap is, "within" if all are, and otherwise "inconclusive". With `period=`,
        a gap that has changed is also judged on the periods since the change.
    gaps
        As `Audit.disparities` gives them; with several models, under the name of each. An amount
        has its name under `metric`. With stages, each has a row such as "stage: screen", and the
        whole has "all stages" unless the selection rate is that already.
    """

    def __init__(self, judgement: Judgement) -> None:
        self._judgement = judgement
        self.verdict = judgement.verdict
        self.gaps = judgement.gaps

    def __bool__(self) -> bool:
        return self._judgement.passes

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        judgement = self._judgement
        if not judgement.scope.has_gaps:
            return [judgement.conclusion]
        return [judgement.conclusion, *judgement.evidence, judgement.legend]
