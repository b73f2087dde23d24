"""Playing without typing. Pointing at a thing only writes a line, which is then like a typed one.

`writing` says what each thing writes, `trade_draft` does so for an offer, and `inspection` says what it is.
"""
