"""Zips: reading any of them within limits, and a tournament's folder as one."""
