"""The paper's auto-context network: a smaller stack whose meta-learner sees the call too."""

from classifier.mouse.methods.mlp import PAPER_NETWORKS
from classifier.mouse.methods.stacking import Stacking


class AutoContext(Stacking):
    bases = PAPER_NETWORKS[1:4]
    meta = (128, 128)
    meta_sees_features = True
