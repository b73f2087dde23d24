"""An entrant's and an onlooker's side of a desk."""
