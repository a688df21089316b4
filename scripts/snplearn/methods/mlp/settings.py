"""The config's `mlp`."""

from pydantic import Field

from snplearn.core.settings import Count, NotNegative, OneOrMore, setting
from snplearn.methods.settings import Hidden, Patience, Selecting
from snplearn.networks.settings import Heterozygosity


class MlpSettings(Selecting):
    hidden: Hidden = Field([50, 10])
    heterozygosity: Heterozygosity = True
    weight_decay: NotNegative = setting(0.3, "The L2 penalty.")
    sparsity: OneOrMore[NotNegative] = setting(
        [0.15, 0.3, 0.6, 1.2],
        "Strengths of the lasso that switches inputs off. One network is trained with each.",
        min_length=1,
    )
    epochs: Count = setting(1000, "The most training steps.")
    patience: Patience = 20
