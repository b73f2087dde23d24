"""Sockets, discovery, the journal on disk and the running node."""
