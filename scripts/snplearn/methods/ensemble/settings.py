"""The config's `ensemble`."""

from snplearn.core.settings import Positive, Section, setting


class EnsembleSettings(Section):
    shrinkage: Positive = setting(50, "How strongly the weights are pulled toward the best member.")
