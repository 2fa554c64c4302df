"""The ten call types of Scattoni et al. (2008)."""

from classifier.labels import LabelSpec

CALL_TYPES = (
    LabelSpec("complex", "One sound that changes direction twice or more, by 6.25 kHz each time"),
    LabelSpec("harmonics", "A main call with further components above or below it"),
    LabelSpec("two_syllable", "A flat or falling main part, then one short, higher part"),
    LabelSpec("upward", "Rises by 12.5 kHz or more, and ends at least 6.25 kHz above its start"),
    LabelSpec("downward", "Falls by 12.5 kHz or more, and ends at least 6.25 kHz below its start"),
    LabelSpec("chevron", "Rises by 12.5 kHz or more, then falls by at least 6.25 kHz"),
    LabelSpec("short", "Lasts under 5 ms"),
    LabelSpec("composite", "Two independent components at the same time"),
    LabelSpec(
        "frequency_steps", "Jumps in frequency with no gap, typically in three parts or more"
    ),
    LabelSpec("flat", "Steady pitch, with start and end within 3 kHz"),
)
TYPE_NAMES = tuple(label.name for label in CALL_TYPES)
