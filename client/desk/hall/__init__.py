"""The hall: what the organiser and the visitors see of an event, on the full screen, as text or as JSON."""
