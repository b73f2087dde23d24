"""The organiser's side of a desk."""
