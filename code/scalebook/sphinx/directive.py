"""What the two directives share: where their text comes from, and how they fail."""

from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from scalebook.sphinx.passages import Passage, Unusable, warn


class CheckedDirective(SphinxDirective):
    has_content = True

    def boxes(self) -> list[nodes.container]:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        try:
            boxes = self.boxes()
        except Unusable as error:
            self.keep_warning()
            warn(self.get_location(), f"{self.name}: {error}")
            return []
        for box in boxes:
            self.set_source_info(box)
        if boxes:
            self.add_name(boxes[0])
        return [*boxes]

    def keep_warning(self) -> None:
        """Sphinx warns only as it reads a page, so a second build would pass under -W."""
        self.env.note_reread()

    def passage(self) -> Passage:
        if ("file" in self.options) == any(line.strip() for line in self.content):
            raise Unusable("give either content or the option :file:, and not both")
        return self.file("file") if "file" in self.options else Passage.of_content(self)

    def file(self, option: str) -> Passage:
        relative, absolute = self.env.relfn2path(self.options[option])
        self.env.note_dependency(relative)
        return Passage.of_file(Path(absolute))
