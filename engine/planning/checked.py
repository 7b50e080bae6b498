"""Values from a user, checked by pydantic, with faults told in plain words."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.core.errors import InputError, unknown


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Number = Annotated[float, BeforeValidator(_not_a_flag), Field(allow_inf_nan=False)]


class Checked(BaseModel):
    """Frozen values that are checked when made."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """As the constructor, but a fault is told in plain words."""
        for key in sorted(values.keys() - cls.model_fields.keys()):
            raise InputError(unknown(key, cls.model_fields, f"the keys ({', '.join(cls.model_fields)})"))
        try:
            return cls(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            name, reason = fault["loc"][0], re.sub("^(Input|String|Value error,) ", "", fault["msg"])
            if fault["type"] == "missing":
                raise InputError(f"{name} is missing.") from None
            raise InputError(f"{name} is {fault['input']!r:.60}, but {reason}.") from None
