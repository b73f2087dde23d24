"""A tournament as a static web site, which loads nothing and runs nothing.

publishing    verifying the folder, and writing the site and the zip
pages         what each page is given; `templates/` lays it out
chart, story  one match, as a drawing and in words
"""
