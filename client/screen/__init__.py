"""The full screen. Each panel is a pure function from a situation and a width to lines."""
