"""An example of a model."""

from importlib import import_module

from snplearn.methods.settings import Selecting
from snplearn.methods.spec import Fits, Method

METHOD = Method(
    settings=Selecting,
    wording="the dosage of the best variant",
    fits=Fits(lambda: import_module(".model", __name__)),
)
