"""The grid and the rules of a question, ready to send."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from . import _edits, _handover, _pictures, _requests, _stored, _upload, _wire
from ._api import Message, pb
from ._arguments import given
from ._bands import Encoder, Outline
from ._errors import InvalidArgumentError
from ._grid import Grid
from ._session import Session
from ._stored import GridLike, Stored
from ._units import Units

# Below this many cells, looking for a shorter encoding takes longer than it saves.
_WORTH_SHRINKING = 1 << 12


class Problem:
    def __init__(self, session: Session, grid: GridLike, options: Mapping[str, Any], known: Any) -> None:
        self.session, self.options = session, given(options, known)
        session.limit(self.options.get("timeout"))
        self.grid = grid if isinstance(grid, Grid | Stored) else Grid(grid)
        if isinstance(self.grid, Stored):
            session.connection = self.grid._connection
        self._source = self.grid if isinstance(self.grid, Stored) else Encoder(self.grid)
        self.outline = _outline_getter(session, self._source)
        self.units = Units(self.outline, self.options.get("metres"))
        self.rules = _requests.build_rules(self.options, self.units)
        self._edits = pb.Grid()
        if "edits" in self.options:
            outline = self.outline()
            holds_floats = self.grid.values.dtype.kind == "f" if isinstance(self.grid, Grid) else outline.has_weights
            _edits.add_edits(
                self._edits, self.options["edits"], lambda: outline.shape, outline.has_weights, not holds_floats
            )

    def scene(self) -> _pictures.Scene:
        return _pictures.Scene(self.grid, self._edits, self.rules)

    @contextmanager
    def sending(self, *requests: Message) -> Iterator[Callable[[Message], bytes]]:
        """Yields what adds the grid and the rules to any of the requests, and encodes it."""
        with ExitStack() as cleanup:
            other_bytes = self.rules.ByteSize() + self._edits.ByteSize() + max(r.ByteSize() for r in requests)
            grid = [*self._encode_grid(other_bytes, cleanup), self._edits.SerializeToString()]
            rules = [self.rules.SerializeToString()]
            try:
                yield lambda request: b"".join(_wire.with_grid(request, grid) + _wire.nested(request, "rules", rules))
            except InvalidArgumentError as error:
                if error.argument != "climb":
                    raise
                raise InvalidArgumentError(_requests.climb_argument(self.options), error.problem) from None

    def _encode_grid(self, other_bytes: int, cleanup: ExitStack) -> _wire.Parts:
        source = self._source
        if isinstance(source, Stored):
            return [_stored.reference(source).SerializeToString()]
        if source.grid.values.size > self.session.limits().max_grid_cells:
            return source.without_arrays()  # The server refuses it by its size, with no gigabytes copied.
        if source.grid.values.size >= _WORTH_SHRINKING and not (self.rules.terrain or self._edits.edits):
            source.shrink()
        folder = self.session.connection.settings().folder
        if folder and source.size() >= _handover.WORTHWHILE_BYTES and not source.grid.is_text:
            self.session.metadata = cleanup.enter_context(_handover.handed_over(folder, source))
            return source.without_arrays()
        if _upload.fits(self.session, source, other_bytes):
            return source.whole()
        # No search reads the frame, and with this one the grid is nobody else's.
        source.traits.frame.CopyFrom(pb.Frame(cell_size=1, projection="temporary " + secrets.token_hex(16)))
        grid_id = cleanup.enter_context(_upload.uploaded_briefly(self.session, source))
        return [pb.Grid(id=grid_id).SerializeToString()]


def _outline_getter(session: Session, source: Stored | Encoder) -> Callable[[], Outline]:
    """A stored grid's outline takes a call, which is made only if it is needed, and only once."""
    outline = source.outline if isinstance(source, Encoder) else None

    def get() -> Outline:
        nonlocal outline
        if isinstance(source, Stored) and outline is None:
            outline = _stored.outline_of(session, source)
        assert outline
        return outline

    return get
