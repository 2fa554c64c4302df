"""The eight Queensland frogs of Xie et al. (2016), with their mean dominant frequencies."""

from classifier.labels import LabelSpec

PAPER_SPECIES = (
    LabelSpec("CAD", "Rhinella marina (cane toad)", 560),
    LabelSpec("CNE", "Cyclorana novaehollandiae", 610),
    LabelSpec("LTE", "Limnodynastes terraereginae", 610),
    LabelSpec("LFX", "Litoria fallax", 4000),
    LabelSpec("LNA", "Litoria nasuta", 2800),
    LabelSpec("LRI", "Litoria rothii", 1800),
    LabelSpec("LRA", "Litoria rubella", 2300),
    LabelSpec("UMA", "Uperoleia mimula", 2400),
)
