"""Charts and diagrams as SVG, made only of paths, circles, lines, rectangles and text."""
