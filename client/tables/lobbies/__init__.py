"""A lobby as a person sees and commands it, from its opening to a match on disk."""
