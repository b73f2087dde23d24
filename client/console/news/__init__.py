"""What has happened: in words, as sights, and as a record of what the player has seen."""
