"""The config's `cnn`."""

from snplearn.methods.settings import Select, Selecting, Top
from snplearn.networks.settings import SequenceSettings


class CnnSettings(SequenceSettings, Selecting):
    select: Select = "swat"
    top: Top = 1000
