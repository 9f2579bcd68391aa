"""The metrics of a profile, and how a whole profile is measured."""
