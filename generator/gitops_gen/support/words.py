"""Wording for counts in messages."""

from __future__ import annotations


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def counted_range(fewest: int, most: int, noun: str) -> str:
    return counted(most, noun) if fewest == most else f"{fewest} to {counted(most, noun)}"
