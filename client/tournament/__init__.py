"""Running a tournament from a folder of files, and showing how it stands."""
