"""Cards as HTML: whole documents, and frames that keep a page in step with a live card."""

from cuecard.render.html.document import export_html, stylesheet
from cuecard.render.html.viewer import HtmlViewer

__all__ = ["HtmlViewer", "export_html", "stylesheet"]
