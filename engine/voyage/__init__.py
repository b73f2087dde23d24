"""The sea, the Ports and the Orders, which join trading to the Ship Board."""
