"""Cards as HTML: whole documents, and frames that keep a page in step with a live card."""

from cuecard.render.html.document import export_html, stylesheet
from cuecard.render.html.session import Session

__all__ = ["Session", "export_html", "stylesheet"]
