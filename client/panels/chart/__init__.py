"""The chart: `scale` says where places stand, `terrain` paints the coasts, and `sea_map` adds the game."""
