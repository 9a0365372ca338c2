"""Cards as HTML: whole documents, and frames that keep a page in step with a live card."""

from cuecard.render.html.document import export_html, stylesheet
from cuecard.render.html.viewer import HtmlViewer

Session = HtmlViewer
"""Its name in the manual of 0.2."""

__all__ = ["HtmlViewer", "Session", "export_html", "stylesheet"]
