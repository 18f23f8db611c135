"""The words of one direction to numbers. A number is given only when all that bears on it was understood."""

from medslot.directions.sigs import read_direction

__all__ = ["read_direction"]
