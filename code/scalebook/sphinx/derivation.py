"""The `scalebook-derivation` directive."""

from docutils import nodes
from docutils.parsers.rst import directives

from scalebook.checker.report import DerivationReport, Report, Verdict
from scalebook.sphinx import results, typesetting
from scalebook.sphinx.directive import CheckedDirective
from scalebook.sphinx.passages import Unusable


class DerivationDirective(CheckedDirective):
    option_spec = {
        "file": directives.unchanged_required,
        "only": directives.unchanged_required,
        "name": directives.unchanged_required,
    }

    def boxes(self) -> list[nodes.container]:
        passage, page = self.passage(), results.of_page(self.env)
        report = page.check(passage)
        boxes = []
        for derivation in self._chosen(report):
            if derivation.verdict is not Verdict.PROVED and passage not in page.shared_files:
                self.keep_warning()
                passage.warn_of_unproved(derivation.steps)
            boxes.append(self._box(derivation, report, page.anchors))
        return boxes

    def _chosen(self, report: Report) -> list[DerivationReport]:
        only = self.options.get("only")
        chosen = [each for each in report.derivations if only in (None, each.name)]
        if not chosen:
            names = ", ".join(each.name for each in report.derivations if each.name) or "none"
            raise Unusable(f"no derivation here is called '{only}'; the names are: {names}")
        return chosen

    def _box(
        self, derivation: DerivationReport, report: Report, anchors: dict[str, str]
    ) -> nodes.container:
        box = typesetting.box(
            "derivation",
            derivation.title or derivation.name or "Derivation",
            *typesetting.setting(derivation.givens_tex, derivation.lets_tex),
            *typesetting.steps(derivation, report, anchors),
        )
        if derivation.name and derivation.name not in anchors:
            anchor = nodes.make_id(f"result-{derivation.name}")
            if anchor not in self.state.document.ids:
                box["ids"].append(anchor)
            anchors[derivation.name] = self.state.document.set_id(box)
        return box
