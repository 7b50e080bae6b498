"""How a map's circles, names and arcs look, as deck.gl layers."""

import pydeck

from dashboard import colours, labels
from dashboard.colours import rgb

FONT = "'Source Sans', 'Noto Sans', 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
# A label hides while its box, which is sized in metres, is drawn lower than this many pixels.
LABEL_BOX = 64
FLAT = {"depthCompare": "always"}


def circles(name: str, rows: list[dict], **style: object) -> pydeck.Layer:
    return pydeck.Layer(
        "ScatterplotLayer",
        rows,
        id=name,
        get_position="at",
        radius_units="'pixels'",
        parameters=FLAT,
        **style,
    )


def names(rows: list[dict]) -> pydeck.Layer:
    return pydeck.Layer(
        "TextLayer",
        rows,
        id="names",
        get_position="at",
        get_text="text",
        get_pixel_offset="offset",
        get_content_box="box",
        content_cutoff_pixels=[0, LABEL_BOX],
        get_size=labels.FONT_SIZE,
        get_color=rgb(colours.ink()),
        character_set="'auto'",
        font_family=pydeck.types.String(FONT),
        font_weight=600,
        font_settings={"sdf": True, "fontSize": 48, "buffer": 8, "radius": 12, "smoothing": 0.2},
        outline_width=5,
        outline_color=rgb(colours.paper()),
        parameters=FLAT,
    )


def arcs(name: str, rows: list[dict]) -> pydeck.Layer:
    return pydeck.Layer(
        "ArcLayer",
        rows,
        id=name,
        get_source_position="from",
        get_target_position="to",
        get_source_color="[rgb[0], rgb[1], rgb[2], 70]",
        get_target_color="[rgb[0], rgb[1], rgb[2], 235]",
        get_width="width",
        get_height=0.2,
        # Leaning the arcs over keeps them curved from above, and parts the two directions of a link.
        get_tilt=65,
        num_segments=15,
        pickable=True,
        parameters=FLAT,
    )
