"""Fields that refuse what the database or the arithmetic couldn't take."""

import math
from typing import Any

from rest_framework import serializers

MAX_SELECTION = 20_000


class NumberField(serializers.FloatField):
    """A form can say `nan`, which passes every comparison with a limit."""

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


class IdField(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1)


class IdsField(serializers.ListField):
    child = IdField()

    def __init__(self, *, required: bool = True) -> None:
        super().__init__(required=required, max_length=MAX_SELECTION)
