"""The node kinds that have behaviour, and the view that gives each one its own."""

from __future__ import annotations

from importlib import import_module

from cuecard.card.view import View

# Named, not imported: a card loads only the views that it uses.
VIEWS = {
    "text_field": "fields:TextView",
    "number_field": "fields:NumberView",
    "slider_field": "fields:SliderView",
    "choice_field": "choice:ChoiceView",
    "switch_field": "fields:SwitchView",
    "form": "form:FormView",
    "panels": "panels:PanelsView",
    "fold": "panels:FoldView",
    "rows": "table:TableView",
    "records": "records:RecordsView",
    "ticks": "checklist:ChecklistView",
    "picker": "picker:PickerView",
    "nested": "nested:NestedView",
    "hunks": "hunks:HunksView",
    "excerpt": "excerpt:ExcerptView",
    "prose": "prose:ProseView",
    "log": "log:LogView",
    "picture": "picture:PictureView",
    "calendar": "widgets.dates:CalendarView",
    "date": "widgets.dates:DateView",
    "pager": "widgets.pages:PagerView",
    "carousel": "widgets.pages:CarouselView",
    "menus": "widgets.menus:MenusView",
    "trace": "widgets.work:TraceView",
    "stacktrace": "widgets.work:StackView",
    "questions": "widgets.questions:QuestionsView",
}


def view_for(kind: str) -> type[View]:
    module, name = VIEWS[kind].split(":")
    view: type[View] = getattr(import_module(f"{__name__}.{module}"), name)
    return view
