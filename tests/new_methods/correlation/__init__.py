"""An example of an explainer, with a setting and a figure."""

from importlib import import_module

from snplearn.core.settings import Count, Section, setting
from snplearn.methods.spec import Explains, Method


class CorrelationSettings(Section):
    shown: Count = setting(10, "Variants in the figure.")


METHOD = Method(
    settings=CorrelationSettings,
    wording="each variant's correlation with the trait",
    explains=Explains(lambda: import_module(".explainer", __name__), tables=("correlation",)),
    figure=lambda: import_module(".figure", __name__),
)
