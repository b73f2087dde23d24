"""The build moves the folder `saltledger` from here to the top, beside `client`.

Its files import only from the other packages, never from each other, so the linters can check them in place.
"""
