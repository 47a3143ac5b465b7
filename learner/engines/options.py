"""Checking the options that an engine was given."""

from pydantic import BaseModel, ValidationError

from ..errors import Refused
from ..memory import Setup


def read_options[Options: BaseModel](model: type[Options], setup: Setup) -> Options:
    """`setup.options` as a `model`, whose fields are all the options that the engine has."""
    if unknown := [key for key in setup.options if key not in model.model_fields]:
        cure = f"its options are {', '.join(model.model_fields)}" if model.model_fields else "it takes no options"
        raise Refused("bad_option", f'this engine has no option "{unknown[0]}"; {cure}')
    try:
        return model.model_validate(dict(setup.options))
    except ValidationError as error:
        fault = error.errors()[0]
        message = f'the engine option "{fault["loc"][0]}" cannot be {fault["input"]!r}: {fault["msg"]}'
        raise Refused("bad_option", message) from error
