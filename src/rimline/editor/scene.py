"""The editor as the page sees it. static/types.js describes the same parts."""

from __future__ import annotations

from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from rimline import samples
from rimline.contrast import contrast
from rimline.editor import display, guide, propagating
from rimline.editor.cursor import aspect
from rimline.editor.home import shortened, spare_place
from rimline.editor.navigating import VARIANTS
from rimline.editor.opening import is_sample
from rimline.editor.state import Editor
from rimline.editor.summaries import Memo, Summaries
from rimline.formats.exchange import FORMATS
from rimline.outline import Outline
from rimline.project import Entry
from rimline.tracing.confidence import doubts, next_click

Part = dict[str, Any]

_SIDES_REACH = 384  # px round the last click; the tint must not cost more on a larger image
_SIDE_COLOURS = np.array([(255, 92, 138), (61, 220, 132)], np.uint8)  # outside, inside


class Scene:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._source = Memo[Part]()
        self._frame = Memo[Part]()
        self._sides = Memo[Part | None]()
        self._summaries = Memo[Summaries]()

    def parts(self) -> Part:
        """Everything but the finished outlines, which are sent one by one."""
        editor, project = self._editor, self._editor.project
        summaries = self._summaries.get(editor.key, lambda: Summaries(project))
        texts = summaries.of_labels(editor.slice)
        draft, selection, marks = editor.draft, editor.selection, project.marks(editor.slice)
        reviewed = editor.under_review
        question = editor.choice and editor.choice.question
        return {
            "source": self._source.get(editor.key, self._describe_source),
            "frame": self._frame.get((editor.key, editor.slice), self._describe_frame),
            "choice": question and {"option": question.option, "choices": question.choices},
            "tool": editor.tool,
            "label": editor.label,
            "labels": [
                {"name": label.name, "color": label.colour, "summary": texts[label.name]}
                for label in project.labels
            ],
            "settings": editor.settings,
            "hint": guide.hint(editor),
            "commands": guide.commands(editor),
            "history": {"undo": project.can_undo, "redo": project.can_redo},
            "saving": self._describe_saving(),
            "outlined": [
                {"slice": index, "filled": all(entry.filled for entry in entries)}
                for index, entries in project.by_slice().items()
            ],
            "selection": selection
            and {
                "id": selection.id,
                "label": selection.label,
                "anchor": editor.anchor,
                "summary": summaries.of_outline(selection),
            },
            "draft": draft
            and {
                "label": draft.label,
                "clicks": draft.clicks,
                "curve": draft.outline and _curve(draft.outline),
            },
            "doubts": {
                "stretches": doubts(reviewed) if reviewed else [],
                "next": reviewed and next_click(reviewed),
            },
            "filling": propagating.describe(editor),
            "marks": marks,
            "sides": self._sides.get((editor.key, draft, marks), self._tint_sides)
            if editor.settings.show_sides
            else None,
        }

    def _describe_source(self) -> Part:
        stack = self._editor.stack
        return {
            "key": self._editor.key,
            "name": stack.path.resolve().name if stack.path else "image",
            "count": len(stack),
            "volume": len(stack) > 1 and stack.format != "folder",
            "uniform": stack.uniform,
            "unit": stack.unit,
            "notes": stack.notes,
            "variants": VARIANTS,
            "sample": is_sample(stack),
            "samples": samples.NAMES,
            "formats": [
                {"name": f.name, "text": f.title, "suffix": f.suffix, "refusal": f.refusal(stack)}
                for f in FORMATS
            ],
        }

    def _describe_frame(self) -> Part:
        editor, frame = self._editor, self._editor.frame
        window, span = contrast(editor.image, editor.stack.unit)
        return {
            "index": editor.slice,
            "name": frame.name,
            "width": frame.shape[1],
            "height": frame.shape[0],
            "aspect": aspect(frame),
            "inverted": frame.inverted,
            "letters": display.letters(frame.plane),
            "window": window,
            "range": span,
        }

    def _describe_saving(self) -> Part:
        editor, path = self._editor, self._editor.project.path
        assert path is not None
        return {
            "path": shortened(path),
            "written": not editor.problem and path.exists(),
            "problem": editor.problem,
            "suggestion": shortened(spare_place(editor.stack)) if editor.problem else "",
        }

    def _tint_sides(self) -> Part | None:
        """A see-through picture of what the tracer takes for each side."""
        draft = self._editor.draft
        if draft is None or not draft.clicks:
            return None
        size, centre = self._editor.frame.shape[::-1], np.array(draft.clicks[-1], int)
        corners = np.clip([centre - _SIDES_REACH, centre + _SIDES_REACH], 0, size)
        left, top, right, bottom = corners.ravel().tolist()
        chances = self._editor.tracers.of(draft).sides((left, top, right, bottom))
        lean = np.nan_to_num(chances - 0.5)
        opacity = (np.abs(lean) * 160).astype(np.uint8)
        png = BytesIO()
        picture = Image.fromarray(np.dstack([_SIDE_COLOURS[(lean > 0).astype(int)], opacity]))
        picture.save(png, "PNG", compress_level=1)
        return {"left": left, "top": top, "png": png.getvalue()}


def shape(entry: Entry) -> Part:
    about = {"id": entry.id, "label": entry.label, "filled": entry.filled, "group": entry.group}
    return about | _curve(entry.outline)


def _curve(outline: Outline) -> Part:
    return {"points": outline.points.tolist(), "closed": outline.closed, "anchors": outline.anchors}
