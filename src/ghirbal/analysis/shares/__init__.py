"""`shares`: how much of a file each topic takes, and how that changes."""

from ghirbal.analysis.shares.pipeline import shares, shares_of_posteriors, under_own_mix

__all__ = ["shares", "shares_of_posteriors", "under_own_mix"]
