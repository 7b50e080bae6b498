"""The map that every page draws: spots, their names, and the links between them."""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import pydeck
import streamlit as st
from pydeck.bindings.json_tools import serialize

from dashboard import basemap, colours, labels, layers
from dashboard.camera import Camera, unwrapped
from dashboard.colours import rgb
from dashboard.text import map_text

HEIGHT = 550
TOOLTIP = {
    "html": "<b>{name}</b><br>{detail}",
    "style": {
        "background": "#1B2733",
        "color": "#FFFFFF",
        "borderRadius": "8px",
        "fontSize": "13px",
        "maxWidth": "280px",
        "whiteSpace": "pre-line",
    },
}


class _Deck(pydeck.Deck):
    def to_json(self) -> str:
        """With its usual indents, the JSON is five times as large and far slower to write."""
        return serialize(self, compact=True)


@dataclass(frozen=True, eq=False)
class Map:
    """A map of the `spots` that have coordinates. `sizes` by spot id decides whose name comes first.

    Placing the names takes a moment, so keep a map with `state.cached` where there may be many spots.
    """

    spots: pd.DataFrame
    sizes: pd.Series | None = None
    height: int = HEIGHT

    @cached_property
    def placed(self) -> pd.DataFrame:
        """The spots with coordinates, the largest first, so that small ones are drawn on top."""
        spots = self.spots.dropna(subset=["lat", "lon"])
        spots = spots.assign(size=1.0 if self.sizes is None else self.sizes.reindex(spots.index).fillna(0))
        return spots.sort_values("size", ascending=False, kind="stable")

    @cached_property
    def camera(self) -> Camera:
        return Camera.fit(self.placed, self.height)

    @cached_property
    def positions(self) -> pd.Series:
        points = np.c_[unwrapped(self.placed.lon.to_numpy()), self.placed.lat].round(6)
        return pd.Series(points.tolist(), self.placed.index)

    def radii(self, sizes: pd.Series) -> np.ndarray:
        """Pixels. Areas grow with `sizes`, on the scale of the map's own."""
        largest = np.clip(70 / len(self.placed) ** 0.5, 5, 9 if self.sizes is None else 13)
        share = sizes.reindex(self.placed.index).fillna(0).to_numpy() / max(self.placed["size"].max(), 1e-9)
        return (largest * np.sqrt(share).clip(0.5, 1.2)).round(1)

    def dots(
        self,
        colour: pd.Series | str = colours.FORECAST,
        detail: pd.Series | str = "",
        sizes: pd.Series | None = None,
        chosen: str | None = None,
        halos: pd.Series | None = None,
    ) -> list[pydeck.Layer]:
        """The spots and their names. Each series is by spot id.

        `detail` is plain text for the tooltip. `halos` gives some spots a second colour.
        """
        table = self.placed[["name"]].assign(colour=colour, detail=detail)
        table = table.fillna({"colour": colours.MUTED, "detail": ""})
        radii = self.radii(self.placed["size"] if sizes is None else sizes).tolist()
        rows = [
            {
                "row": row,
                "at": at,
                "r": radius,
                "fill": rgb(fill)[:3],
                "name": map_text(name),
                "detail": map_text(text),
            }
            for row, (at, radius, name, fill, text) in enumerate(
                zip(self.positions, radii, table["name"], table.colour, table.detail, strict=True)
            )
        ]
        paper, ink = rgb(colours.paper()), rgb(colours.ink())
        haloed = pd.Series(halos, table.index).reset_index(drop=True).dropna()
        glow = [
            {"at": rows[row]["at"], "r": radii[row], "fill": rgb(fill, 0.45)}
            for row, fill in haloed.head(labels.MOST_LABELS).items()
        ]
        ring = [rows[self.placed.index.get_loc(chosen)]] if chosen in self.placed.index else []
        outlined = {"stroked": True, "line_width_units": "'pixels'", "get_line_width": 1.5}
        return [
            layers.circles("glow", glow, get_radius="r + 6", get_fill_color="fill"),
            layers.circles(
                # Streamlit dims the other spots after a click, until the clicked layer is gone.
                f"spots-{ring[0]['row'] if ring else ''}",
                rows,
                get_radius="r",
                get_fill_color="fill",
                get_line_color=paper,
                pickable=True,
                **outlined,
            ),
            layers.circles("chosen", ring, get_radius="r + 4", filled=False, get_line_color=ink, **outlined),
            layers.names(self._labels),
        ]

    def arcs(self, links: pd.DataFrame, name: str = "links") -> pydeck.Layer:
        """`links` has `start` and `end` as spot ids, `width` in pixels, `colour`, and a plain `detail`."""
        links = links[links.start.isin(self.placed.index) & links.end.isin(self.placed.index)]
        names = self.placed["name"]
        columns = (
            self.positions[links.start],
            self.positions[links.end],
            names[links.start],
            names[links.end],
        )
        rows = [
            {
                "from": start,
                "to": end,
                "width": round(width, 2),
                "rgb": rgb(colour)[:3],
                "name": map_text(f"{first} → {second}"),
                "detail": map_text(detail),
            }
            for start, end, first, second, width, colour, detail in zip(
                *columns, links.width, links.colour, links.detail, strict=True
            )
        ]
        return layers.arcs(name, rows)

    def show(
        self, drawn: Sequence[pydeck.Layer], key: str, on_click: Callable[[str], None] | None = None
    ) -> None:
        """Draw it. The user's camera stays put while `key` and the spots do. `on_click` gets a spot id."""

        def clicked() -> None:
            for spot in chain(*st.session_state[key].selection.objects.values()):
                if on_click and spot.get("row", np.inf) < len(self.placed):
                    on_click(self.placed.index[spot["row"]])

        style = basemap.style()
        deck = _Deck(
            [*([basemap.rings(self.camera)] if style == basemap.BLANK else []), *drawn],
            initial_view_state=asdict(self.camera),
            map_provider=None,
            map_style=style,
            tooltip=TOOLTIP,
        )
        st.pydeck_chart(
            deck,
            height=self.height,
            key=key,
            on_select=clicked if on_click else "ignore",
            alt="Map of the spots",
        )

    @property
    def missing(self) -> bool:
        """With no coordinates at all, this says what to add, and the caller draws nothing."""
        if self.placed.empty:
            st.info(
                "There is no map yet. Give your spots coordinates on the Data page.",
                icon=":material/add_location:",
            )
        return self.placed.empty

    def legend(self, entries: Mapping[str, str], note: str = "") -> None:
        """`entries` maps words to colours."""
        notes = [note]
        if basemap.style() == basemap.BLANK:
            notes.append(f"Rings are {basemap.ring_metres(self.camera) / 1000:g} km apart.")
        if lost := len(self.spots) - len(self.placed):
            notes.append(f"Not shown, for lack of coordinates: {lost:,} of {len(self.spots):,} spots.")
        keys = (
            f'<span><i style="background:{colour}"></i>{html.escape(words)}</span>'
            for words, colour in entries.items()
        )
        remark = f'<span class="note">{html.escape(" ".join(notes))}</span>'
        st.html(f'<div class="legend">{"".join(keys)}{remark}</div>')

    @cached_property
    def _labels(self) -> list[dict[str, object]]:
        names = [labels.shortened(name) for name in self.placed["name"]]
        offsets, steps = labels.place(
            names, self.camera.pixels(self.placed), self.radii(self.placed["size"]) + 4
        )
        # A little slack lets the names stay through a small zoom out.
        sides = 1.15 * layers.LABEL_BOX * self.camera.metres_per_pixel / 2**steps
        return [
            {
                "at": at,
                "text": map_text(name),
                "offset": offset.round().tolist(),
                "box": [0, -side / 2, -1, side],
            }
            for at, name, offset, side in zip(self.positions, names, offsets, sides, strict=True)
            if not np.isnan(side)
        ]
