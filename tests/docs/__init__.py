"""Tests of the manual: its examples run, and its links resolve."""
