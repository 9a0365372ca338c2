"""Charts and diagrams as SVG, made only of paths, circles, lines, rectangles and text."""

from cuecard.render.svg.diagram import flow_svg
from cuecard.render.svg.pictures import chart_svg

__all__ = ["chart_svg", "flow_svg"]
