"""What all models share."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict


class Written(BaseModel):
    """What people write: an unknown key is an error."""

    # Building a validator costs more than a whole `status` call may, so each is built at its first use.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, use_attribute_docstrings=False, populate_by_name=False
    )


class Stored(BaseModel):
    """What we wrote ourselves and read back, perhaps in a later release."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)
