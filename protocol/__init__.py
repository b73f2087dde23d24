"""Signed lockstep play and its verification. No I/O and no clock."""
